#include "node/timeline.hpp"

#include "support/report.hpp"

namespace rozen::node {

Timeline::Timeline(std::size_t capacity) : capacity_(capacity) {
  if (capacity == 0)
    fail(ErrorCode::InvalidArgument, "a cache or synchroniser needs a capacity of 1 or more");
}

Timeline::Position Timeline::add(Time time, Sample sample) {
  if (entries_.size() == capacity_) {
    erase(by_arrival_.begin()->second);
    ++given_up_;
  }
  const std::uint64_t arrival = arrivals_++;
  return by_arrival_[arrival] = entries_.emplace(time, Entry{std::move(sample), arrival});
}

Sample Timeline::take(Position position) {
  for (; entries_.begin() != position; ++given_up_) erase(entries_.begin());
  Sample sample = position->second.sample;
  erase(position);
  return sample;
}

void Timeline::erase(Position position) {
  by_arrival_.erase(position->second.arrival);
  entries_.erase(position);
}

}  // namespace rozen::node

#include "wire/loss_counter.hpp"

#include <algorithm>
#include <vector>

namespace rozen::wire {
namespace {

// Publishers are not forgotten with their token, which a router restart takes away and brings back.
constexpr std::size_t most_sources = 8192;

}  // namespace

std::uint64_t LossCounter::observe(const Gid& publisher, std::int64_t sequence, bool on_group_key,
                                   Time now) {
  if (sources_.size() >= most_sources) forget_quiet_sources();
  const auto [entry, is_new] = sources_.try_emplace(publisher);
  Source& source = entry->second;
  const std::int64_t step = sequence - source.sequence;
  // A publisher in a session with a fixed id starts again under the same GID.
  const bool goes_on = !is_new && step > 0;
  const bool steps_by_one = goes_on && !source.on_group_key;
  if (goes_on && source.on_group_key) observe_stride(source, step, now);
  source.sequence = sequence;
  source.heard = now;
  source.on_group_key = on_group_key;
  return steps_by_one ? static_cast<std::uint64_t>(step - 1) : 0;
}

void LossCounter::observe_stride(Source& source, std::int64_t step, Time now) {
  // A step is as wide as the earlier message had copies, so that one must be after the change.
  if (source.heard < strides_settle_) {
    source.stride = 0;
  } else if (source.stride == 0 || step % source.stride != 0) {
    source.stride = step;
  } else if (step > source.stride) {
    // Rounding the time bounds the entries, however many gaps there are.
    const Time due = std::chrono::ceil<std::chrono::milliseconds>(now + token_delay);
    held_[due] += static_cast<std::uint64_t>(step / source.stride - 1);
  }
}

void LossCounter::forget_strides(Time now) {
  strides_settle_ = now + token_delay;
  held_.erase(held_.upper_bound(now), held_.end());
}

std::uint64_t LossCounter::release(Time now) {
  std::uint64_t lost = 0;
  for (auto entry = held_.begin(); entry != held_.end() && entry->first <= now;) {
    lost += entry->second;
    entry = held_.erase(entry);
  }
  return lost;
}

void LossCounter::forget_quiet_sources() {
  std::vector<Time> times;
  times.reserve(sources_.size());
  for (const auto& [gid, source] : sources_) times.push_back(source.heard);
  const auto median = times.begin() + static_cast<std::ptrdiff_t>(times.size() / 2);
  std::ranges::nth_element(times, median);
  std::erase_if(sources_, [&](const auto& entry) { return entry.second.heard <= *median; });
}

}  // namespace rozen::wire

#pragma once

#include <cstdint>
#include <map>

#include "rozen/topic.hpp"

namespace rozen::node {

/// A bounded set of samples, ordered by a time. The one that came first makes room, so that a clock
/// which jumps back does not shut the newer ones out.
class Timeline {
 public:
  struct Entry {
    Sample sample;
    std::uint64_t arrival;
  };
  using Entries = std::multimap<Time, Entry>;
  using Position = Entries::const_iterator;

  /// Throws `InvalidArgument` for a capacity of 0.
  explicit Timeline(std::size_t capacity);

  const Entries& entries() const { return entries_; }
  /// How many were removed without being taken.
  std::uint64_t given_up() const { return given_up_; }

  Position add(Time time, Sample sample);
  /// Also gives up all before it.
  Sample take(Position position);

 private:
  void erase(Position position);

  std::size_t capacity_;
  Entries entries_;
  std::map<std::uint64_t, Position> by_arrival_;
  std::uint64_t arrivals_ = 0;
  std::uint64_t given_up_ = 0;
};

}  // namespace rozen::node

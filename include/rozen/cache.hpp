#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "rozen/input.hpp"

namespace rozen {

enum class CacheIndex { ReceiveTime, HeaderStamp };

struct CacheOptions {
  /// How many messages it keeps. The one that arrived first makes room.
  std::size_t capacity = 100;
  CacheIndex index = CacheIndex::ReceiveTime;
  /// Its history is always keep-last, with `capacity` as the depth.
  Qos qos{};
  BufferGroup buffer_group = BufferGroup::Auto;
};

/// A topic's recent messages, looked up by time. It fills without an executor. Thread-safe.
class [[nodiscard]] RawCache : public Handle {
 public:
  RawCache() = default;
  RawCache(Node& node, Input input, const CacheOptions& options = {});

  /// Oldest first, both ends included.
  std::vector<Sample> interval(Time from, Time to);
  /// The newest at or before `time`.
  std::optional<Sample> before(Time time);
  /// The oldest at or after `time`.
  std::optional<Sample> after(Time time);
  /// The older one of two that are equally near.
  std::optional<Sample> nearest(Time time);
  std::optional<Sample> oldest() { return after(Time::min()); }
  std::optional<Sample> newest() { return before(Time::max()); }

  std::size_t size();
  /// `dropped` counts the messages that made room.
  SubscriptionStatistics statistics();
};

template <GeneratedMessage T>
class [[nodiscard]] Cache : public RawCache {
 public:
  Cache() = default;
  Cache(Node& node, std::string topic, const CacheOptions& options = {})
      : RawCache(node, Input::of<T>(std::move(topic)), options) {}

  std::vector<Received<T>> interval(Time from, Time to) {
    const std::vector<Sample> samples = RawCache::interval(from, to);
    return {samples.begin(), samples.end()};
  }
  Received<T> before(Time time) { return Received<T>(RawCache::before(time)); }
  Received<T> after(Time time) { return Received<T>(RawCache::after(time)); }
  Received<T> nearest(Time time) { return Received<T>(RawCache::nearest(time)); }
  Received<T> oldest() { return Received<T>(RawCache::oldest()); }
  Received<T> newest() { return Received<T>(RawCache::newest()); }
};

}  // namespace rozen

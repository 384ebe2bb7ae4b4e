#include "rozen/cache.hpp"

#include <mutex>

#include "node/timeline.hpp"

namespace rozen {
namespace {

using Entries = node::Timeline::Entries;

/// Messages wait in the subscription's queue until a lookup, so no thread has to file them.
class CacheCore final : public endpoint::Closable {
 public:
  CacheCore(Node& node, Input input, const CacheOptions& options)
      : input_(std::move(input)), options_(options), timeline_(options.capacity) {
    if (options.index == CacheIndex::HeaderStamp) input_.require_stamp();
    Qos qos = options.qos;
    qos.history = History::KeepLast;
    qos.depth = options.capacity;
    subscription_ =
        input_.subscribe(node, nullptr, {.qos = qos, .buffer_group = options.buffer_group});
  }

  void close() noexcept override { subscription_.close(); }

  template <class Look>
  auto look_up(Look look) {
    const std::lock_guard lock(mutex_);
    file_arrivals();
    return look(timeline_.entries());
  }

  SubscriptionStatistics statistics() {
    return look_up([&](const Entries&) {
      SubscriptionStatistics counts = subscription_.statistics();
      counts.dropped += timeline_.given_up();
      return counts;
    });
  }

 private:
  void file_arrivals() {
    // No more than the queue holds, however fast they come.
    for (std::size_t filed = 0; filed < options_.capacity; ++filed) {
      auto sample = subscription_.receive(Duration::zero());
      if (!sample) return;
      const auto time = options_.index == CacheIndex::HeaderStamp ? input_.stamp_of(*sample)
                                                                  : sample->info.receive_time;
      if (time) timeline_.add(*time, std::move(*sample));
    }
  }

  Input input_;
  const CacheOptions options_;
  std::mutex mutex_;
  node::Timeline timeline_;
  RawSubscription subscription_;
};

std::optional<Sample> sample_at(const Entries& entries, Entries::const_iterator position) {
  return position == entries.end() ? std::nullopt : std::optional(position->second.sample);
}

Entries::const_iterator at_or_before(const Entries& entries, Time time) {
  const auto later = entries.upper_bound(time);
  return later == entries.begin() ? entries.end() : std::prev(later);
}

}  // namespace

RawCache::RawCache(Node& node, Input input, const CacheOptions& options)
    : Handle(std::make_shared<CacheCore>(node, std::move(input), options)) {}

std::vector<Sample> RawCache::interval(Time from, Time to) {
  return core<CacheCore>().look_up([&](const Entries& entries) {
    std::vector<Sample> samples;
    for (auto entry = entries.lower_bound(from); entry != entries.end() && entry->first <= to;
         ++entry) {
      samples.push_back(entry->second.sample);
    }
    return samples;
  });
}

std::optional<Sample> RawCache::before(Time time) {
  return core<CacheCore>().look_up(
      [&](const Entries& entries) { return sample_at(entries, at_or_before(entries, time)); });
}

std::optional<Sample> RawCache::after(Time time) {
  return core<CacheCore>().look_up(
      [&](const Entries& entries) { return sample_at(entries, entries.lower_bound(time)); });
}

std::optional<Sample> RawCache::nearest(Time time) {
  return core<CacheCore>().look_up([&](const Entries& entries) {
    const auto earlier = at_or_before(entries, time);
    const auto later = entries.upper_bound(time);
    const bool later_is_nearer =
        earlier == entries.end() ||
        (later != entries.end() && later->first - time < time - earlier->first);
    return sample_at(entries, later_is_nearer ? later : earlier);
  });
}

std::size_t RawCache::size() {
  return core<CacheCore>().look_up([](const Entries& entries) { return entries.size(); });
}

SubscriptionStatistics RawCache::statistics() { return core<CacheCore>().statistics(); }

}  // namespace rozen

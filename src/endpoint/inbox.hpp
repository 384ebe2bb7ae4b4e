#pragma once

#include <atomic>
#include <condition_variable>

#include <mutex>
#include <optional>

#include "endpoint/ring.hpp"
#include "endpoint/scheduler.hpp"
#include "rozen/subscription.hpp"
#include "wire/loss_counter.hpp"

namespace rozen::endpoint {

/// How a message reached a subscription.
enum class Route { Local, LocalLossless, Key, GroupKey };

/// A subscription's bounded queue, which counts all that does not come out of it. Thread-safe.
class Inbox {
 public:
  struct Settings {
    std::string topic;
    Qos qos;
    std::size_t queue_bytes;
    Duration max_blocking_time;
    /// Posted when the queue stops being empty. Null for a subscription without a callback.
    std::shared_ptr<Task> on_ready;
  };

  /// Hears of what happens in the inbox, under its lock: it must not block or call back.
  class Observer {
   public:
    virtual ~Observer() = default;
    virtual void on_arrival(const Gid& publisher) = 0;
    virtual void on_lost(std::uint64_t count, std::uint64_t total) = 0;
    /// `release_held_losses` has work, from `LossCounter::token_delay` on.
    virtual void on_losses_held() = 0;
    /// `is_full` has changed.
    virtual void on_fullness_changed() = 0;
  };

  /// The observer is not called after `close`.
  Inbox(Settings settings, Observer& observer)
      : settings_(std::move(settings)), observer_(observer) {}

  /// With `may_block`, a keep-all inbox that has no room makes the caller wait, within a bound.
  void push(Sample&& sample, Route route, bool may_block = false);

  /// Also tells how many more are waiting.
  std::optional<Sample> pop(std::size_t& backlog);
  /// False on timeout, or if the inbox closes.
  bool wait_for_sample(SteadyTime deadline);
  /// See `RawSubscription::when_ready`.
  void when_ready(std::function<void()> wake);
  /// The last one that was pushed, unless the previous call gave it. `discard` empties the queue.
  std::optional<Sample> take_newest(bool discard);

  /// Whether a reliable keep-all inbox wants its publishers to wait.
  bool is_full() const { return full_; }
  bool wait_for_room(SteadyTime deadline);

  void forget_strides();
  void release_held_losses();

  /// Adds one to a statistic, and returns it.
  std::uint64_t count(std::uint64_t SubscriptionStatistics::* statistic);
  SubscriptionStatistics statistics() const;

  void close();

 private:
  using Lock = std::unique_lock<std::mutex>;

  bool is_keep_all() const { return settings_.qos.history == History::KeepAll; }
  void count_gap(const MessageInfo& info, Route route);
  void add_lost(std::uint64_t count);
  bool make_room(Lock& lock, bool may_block);
  void update_fullness();
  void wake_pullers();
  bool is_flooded() const;

  const Settings settings_;
  Observer& observer_;

  mutable std::mutex mutex_;
  std::condition_variable sample_arrived_;
  std::condition_variable room_freed_;
  Ring<Sample> samples_;
  std::optional<Sample> last_popped_;  // Kept only once the queue ran empty.
  bool newest_is_fresh_ = false;
  Time last_arrival_{};
  std::size_t dense_arrivals_ = 0;  // In a row, from the network.
  bool reader_will_return_ = false;
  std::size_t bytes_ = 0;
  std::atomic<bool> full_{false};
  bool gave_up_blocking_ = false;
  bool closed_ = false;
  std::vector<std::function<void()>> wakers_;
  wire::LossCounter losses_;
  SubscriptionStatistics statistics_;
};

}  // namespace rozen::endpoint

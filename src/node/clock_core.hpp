#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

#include "rozen/clock.hpp"

namespace rozen::node {

/// One clock's time, which is the machine's until it is told to simulate. Thread-safe.
class ClockCore : public std::enable_shared_from_this<ClockCore> {
 public:
  struct Reading {
    /// Unless it is simulated, from the steady clock: what periods and pauses are measured by.
    Time time;
    bool is_simulated;
    std::uint64_t jumps;  ///< So far.
  };
  /// Called under the clock's lock, with each simulated time and each jump: it must not block or
  /// read the clock.
  using Listener = std::function<void(Time now, const TimeJump* jump)>;

  explicit ClockCore(bool is_steady = false) : is_steady_(is_steady) {}

  Time now() const;
  Reading read() const;
  bool sleep_until(Time time) const;
  bool sleep_for(Duration duration) const;
  /// One stretch of a sleep that began at `jumps`. Nothing if the stretch ends first.
  std::optional<bool> try_sleep(Time time, std::uint64_t jumps, Duration stretch) const;

  /// Once the result is destroyed, the listener is not running and will not run.
  [[nodiscard]] std::shared_ptr<void> listen(Listener listener);

  void set_simulated(bool is_simulated);
  void advance_to(Time time);
  /// Ends all sleeps, now and later.
  void interrupt();

 private:
  using Lock = std::unique_lock<std::mutex>;

  Time machine_time() const;

  void announce(const TimeJump* jump);

  const bool is_steady_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::atomic<bool> is_simulated_{false};
  std::atomic<Time> simulated_time_{};
  std::uint64_t jumps_ = 0;
  bool interrupted_ = false;
  std::list<Listener> listeners_;
};

}  // namespace rozen::node

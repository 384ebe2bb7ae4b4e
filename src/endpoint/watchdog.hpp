#pragma once

#include "endpoint/scheduler.hpp"
#include "rozen/qos.hpp"

namespace rozen::endpoint {

/// Notices, from the first `feed` on, each period that passes without one. Thread-safe.
class Watchdog {
 public:
  /// Gets how many periods were missed, on the task's thread. Returns whether to go on counting; if
  /// not, the watchdog rests until it is fed again.
  using OnMissed = std::function<bool(std::int64_t periods)>;

  Watchdog(std::shared_ptr<Task> task, Duration period, OnMissed on_missed);
  Watchdog(const Watchdog&) = delete;
  ~Watchdog() { stop(); }

  void feed();
  void stop() { task_->cancel(); }

 private:
  void check();

  const std::shared_ptr<Task> task_;
  const Duration period_;
  const OnMissed on_missed_;
  std::mutex mutex_;
  std::optional<SteadyTime> due_;
};

}  // namespace rozen::endpoint

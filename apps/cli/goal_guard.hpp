#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "endpoint/stop_signal.hpp"
#include "rozen/action_client.hpp"
#include "support/clock.hpp"

namespace rozen::cli {

/// Cancels a goal at a signal or a deadline, on threads that print nothing. The main one may be
/// stuck on a full pipe or a held terminal while the robot drives.
class GoalGuard {
 public:
  GoalGuard(RawClientGoal goal, SteadyTime deadline)
      : goal_(std::move(goal)),
        signal_([this] { std::ignore = cancel(); }),
        alarm_([this, deadline](const std::stop_token& stop) {
          std::mutex unshared;
          std::unique_lock lock(unshared);
          std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
          if (!stop.stop_requested()) std::ignore = cancel();
        }) {}

  /// It asks only once.
  Future<CancelResult> cancel() {
    const std::lock_guard lock(mutex_);
    if (!answer_) answer_ = goal_.cancel();
    return *answer_;
  }

  bool has_canceled() const {
    const std::lock_guard lock(mutex_);
    return answer_.has_value();
  }

 private:
  RawClientGoal goal_;
  mutable std::mutex mutex_;
  std::optional<Future<CancelResult>> answer_;
  endpoint::StopSignal signal_;
  std::jthread alarm_;
};

}  // namespace rozen::cli

#pragma once

#include <functional>
#include <memory>

#include "rozen/qos.hpp"

namespace rozen {

namespace endpoint {
class Scheduler;
}

/// Runs callbacks, one at a time, on the thread that spins it. An exception from a callback leaves
/// through the spin call, and the executor can be spun again. Copies are the same executor.
///
/// One thread spins at a time: a second, or a spin from a callback, throws `InvalidArgument`.
class Executor {
 public:
  Executor();

  /// Until `stop()`.
  void spin();
  /// Until `stop()`, SIGINT or SIGTERM. The signal handlers are in place only during the call.
  void spin_until_signal();
  /// Until `stop()` or the end of `duration`.
  void spin_for(Duration duration);
  /// Until `done()`, which is asked after each callback; false on `stop()` or timeout.
  bool spin_until(const std::function<bool()>& done, Duration timeout = forever);
  /// Runs what is ready now, and waits for nothing.
  void spin_some();

  /// Ends the current spin, or else the next one. From any thread.
  void stop();

  /// A file descriptor that is readable when `spin_some()` has work. The executor owns it.
  int descriptor();

  const std::shared_ptr<endpoint::Scheduler>& scheduler() const { return scheduler_; }

 private:
  std::shared_ptr<endpoint::Scheduler> scheduler_;
};

}  // namespace rozen

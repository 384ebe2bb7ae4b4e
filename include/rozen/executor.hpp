#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "rozen/qos.hpp"

namespace rozen {

namespace endpoint {
class Group;
class Scheduler;
}  // namespace endpoint

/// Runs callbacks in turn while a thread spins it. An exception from a callback leaves through the
/// spin call, and the executor can be spun again. Copies are the same executor.
///
/// One spin at a time: a second, or one from a callback, throws `InvalidArgument`.
class Executor {
 public:
  Executor() : Executor(1) {}
  /// Runs up to that many callbacks at once, as their groups allow. A spin starts the extra
  /// threads, and waits for them before it returns.
  explicit Executor(std::size_t threads);

  /// Until `stop()`.
  void spin();
  /// Until `stop()`, SIGINT or SIGTERM. The signal handlers are in place only during the call.
  void spin_until_signal();
  /// Until `stop()` or the end of `duration`.
  void spin_for(Duration duration);
  /// Until `done()`, which is asked after each callback and each reply; false on `stop()` or
  /// timeout.
  bool spin_until(const std::function<bool()>& done, Duration timeout = forever);
  /// Runs what is ready now, on this thread alone, and waits for nothing.
  void spin_some();

  /// Ends the current spin, or else the next one. From any thread.
  void stop();

  /// A file descriptor that is readable when `spin_some()` has work. The executor owns it.
  int descriptor();

  const std::shared_ptr<endpoint::Scheduler>& scheduler() const { return scheduler_; }

 private:
  std::shared_ptr<endpoint::Scheduler> scheduler_;
};

enum class Concurrency {
  Exclusive,  ///< One of the group's callbacks runs at a time.
  Reentrant,  ///< Any may run together, also one beside itself and so out of order.
};

/// Callbacks on one executor, and whether they may overlap. Copies are the same group.
class CallbackGroup {
 public:
  explicit CallbackGroup(const Executor& executor,
                         Concurrency concurrency = Concurrency::Exclusive);
  explicit CallbackGroup(std::shared_ptr<endpoint::Group> core) : core_(std::move(core)) {}

  const std::shared_ptr<endpoint::Group>& core() const { return core_; }

 private:
  std::shared_ptr<endpoint::Group> core_;
};

}  // namespace rozen

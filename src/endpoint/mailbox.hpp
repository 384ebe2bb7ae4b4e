#pragma once

#include <deque>

#include "endpoint/scheduler.hpp"

namespace rozen::endpoint {

/// Carries calls from any thread to a group, in order. Whoever posts bounds their number.
/// Thread-safe.
class Mailbox {
 public:
  static std::shared_ptr<Mailbox> open(std::shared_ptr<Group> group);

  void post(std::function<void()> call);
  std::size_t size() const;
  /// Drops the calls that wait, and those that come.
  void refuse_more();
  /// Also waits for a running call, as `Task::cancel`  does.
  void close();

  Scheduler& scheduler() const { return task_->scheduler(); }

 private:
  std::size_t run_next();

  std::shared_ptr<Task> task_;
  mutable std::mutex mutex_;
  std::deque<std::function<void()>> calls_;
  bool closed_ = false;
};

}  // namespace rozen::endpoint

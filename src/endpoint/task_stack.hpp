#pragma once

#include <functional>

namespace rozen::endpoint {

class Task;

/// Notes that this thread is running a task, perhaps within another.
class TaskFrame {
 public:
  explicit TaskFrame(const Task& task);
  TaskFrame(const TaskFrame&) = delete;
  ~TaskFrame();

  /// Whether `test` holds for a task that this thread is in.
  static bool any(const std::function<bool(const Task&)>& test);

 private:
  friend class TaskWait;

  static bool contains(const TaskFrame* innermost, const Task* task);

  const Task& task_;
  const TaskFrame* const outer_;
};

/// Notes that this thread waits for a task to end, unless that would close a circle of waits.
class TaskWait {
 public:
  explicit TaskWait(const Task& awaited);
  TaskWait(const TaskWait&) = delete;
  ~TaskWait();

  bool is_safe() const { return is_safe_; }

 private:
  bool is_held_up_by_this_thread(const Task* task) const;

  const Task* const awaited_;
  const TaskFrame* const frames_;
  bool is_safe_;
};

}  // namespace rozen::endpoint

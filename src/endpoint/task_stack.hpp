#pragma once

#include <functional>

namespace rozen::endpoint {

class Task;

/// Notes that this thread is running a task or another callback, perhaps within a further one.
class TaskFrame {
 public:
  explicit TaskFrame(const Task& task) : TaskFrame(&task, &task) {}
  /// For a callback that no scheduler runs, which is known by its owner's address.
  explicit TaskFrame(const void* owner) : TaskFrame(owner, nullptr) {}
  TaskFrame(const TaskFrame&) = delete;
  ~TaskFrame();

  /// Whether `test` holds for a task that this thread is in.
  static bool any(const std::function<bool(const Task&)>& test);

 private:
  friend class TaskWait;

  TaskFrame(const void* owner, const Task* task);
  static bool contains(const TaskFrame* innermost, const void* owner);

  const void* const owner_;
  const Task* const task_;
  const TaskFrame* const outer_;
};

/// Notes that this thread waits for an owner's frames to end, unless that would close a circle of
/// waits.
class TaskWait {
 public:
  explicit TaskWait(const void* awaited);
  TaskWait(const TaskWait&) = delete;
  ~TaskWait();

  bool is_safe() const { return is_safe_; }

 private:
  bool is_held_up_by_this_thread(const void* owner) const;

  const void* const awaited_;
  const TaskFrame* const frames_;
  bool is_safe_;
};

}  // namespace rozen::endpoint

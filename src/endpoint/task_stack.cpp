#include "endpoint/task_stack.hpp"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace rozen::endpoint {
namespace {

thread_local const TaskFrame* current = nullptr;

struct Waits {
  std::mutex mutex;
  std::vector<const TaskWait*> all;
};

// Never destroyed: a static handle closes after it would be.
Waits& waits() {
  static auto* const instance = new Waits;
  return *instance;
}

}  // namespace

TaskFrame::TaskFrame(const void* owner, const Task* task)
    : owner_(owner), task_(task), outer_(std::exchange(current, this)) {}
TaskFrame::~TaskFrame() { current = outer_; }

bool TaskFrame::any(const std::function<bool(const Task&)>& test) {
  const TaskFrame* frame = current;
  while (frame != nullptr && (frame->task_ == nullptr || !test(*frame->task_)))
    frame = frame->outer_;
  return frame != nullptr;
}

bool TaskFrame::contains(const TaskFrame* innermost, const void* owner) {
  while (innermost != nullptr && innermost->owner_ != owner) innermost = innermost->outer_;
  return innermost != nullptr;
}

TaskWait::TaskWait(const void* awaited) : awaited_(awaited), frames_(current) {
  const std::lock_guard lock(waits().mutex);
  is_safe_ = !is_held_up_by_this_thread(awaited_);
  if (is_safe_) waits().all.push_back(this);
}

TaskWait::~TaskWait() {
  const std::lock_guard lock(waits().mutex);
  std::erase(waits().all, this);
}

bool TaskWait::is_held_up_by_this_thread(const void* owner) const {
  return TaskFrame::contains(frames_, owner) ||
         std::ranges::any_of(waits().all, [&](const TaskWait* other) {
           return TaskFrame::contains(other->frames_, owner) &&
                  is_held_up_by_this_thread(other->awaited_);
         });
}

}  // namespace rozen::endpoint

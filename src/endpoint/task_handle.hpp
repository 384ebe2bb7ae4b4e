#pragma once

#include "endpoint/scheduler.hpp"
#include "rozen/handle.hpp"

namespace rozen::endpoint {

/// Lets a handle own a task, and whatever posts it.
struct TaskHandle final : Closable {
  explicit TaskHandle(std::shared_ptr<Task> owned) : task(std::move(owned)) {}

  void stop_callbacks() noexcept override { task->cancel(); }
  void close() noexcept override { task->cancel(); }

  const std::shared_ptr<Task> task;
  std::shared_ptr<void> trigger;
};

}  // namespace rozen::endpoint

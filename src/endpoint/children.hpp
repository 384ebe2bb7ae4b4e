#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "rozen/handle.hpp"

namespace rozen::endpoint {

/// What closes together with its parent. Their handles own them. Thread-safe.
class Children {
 public:
  /// If the parent has closed meanwhile, closes the child and throws `Closed`.
  void add(const std::shared_ptr<Closable>& child);

  /// Takes each through one step of closing, newest first.
  void take_through(void (Closable::*step)() noexcept);
  /// All steps.
  void close_all();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<Closable>> children_;
  bool closed_ = false;
};

}  // namespace rozen::endpoint

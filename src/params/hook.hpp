#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>

#include "endpoint/task_stack.hpp"
#include "rozen/handle.hpp"

namespace rozen::params {

/// A callback that runs on its callers' threads until it is closed. Thread-safe.
template <class Callback>
class Hook final : public endpoint::Closable {
 public:
  explicit Hook(Callback callback) : callback_(std::make_shared<Callback>(std::move(callback))) {}

  /// Once closed, returns an empty result.
  template <class Argument>
  typename Callback::result_type operator()(const Argument& argument) {
    const Visit visit(*this);
    if (const auto callback = current()) return (*callback)(argument);
    return typename Callback::result_type();
  }

  void stop_callbacks() noexcept override { close(); }
  void close() noexcept override {
    std::shared_ptr<Callback> released;  // What it holds may call back in as it ends.
    std::unique_lock lock(mutex_);
    released.swap(callback_);
    if (const endpoint::TaskWait wait(this); wait.is_safe())
      left_.wait(lock, [&] { return visitors_ == 0; });
  }

 private:
  class Visit {
   public:
    explicit Visit(Hook& hook) : hook_(hook), frame_(&hook) {
      const std::lock_guard lock(hook_.mutex_);
      ++hook_.visitors_;
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      const std::lock_guard lock(hook_.mutex_);
      --hook_.visitors_;
      hook_.left_.notify_all();
    }

   private:
    Hook& hook_;
    const endpoint::TaskFrame frame_;
  };

  std::shared_ptr<Callback> current() const {
    const std::lock_guard lock(mutex_);
    return callback_;
  }

  mutable std::mutex mutex_;
  std::condition_variable left_;
  std::shared_ptr<Callback> callback_;
  std::size_t visitors_ = 0;
};

}  // namespace rozen::params

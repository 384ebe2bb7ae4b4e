#pragma once

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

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
    if (!has_this_thread()) left_.wait(lock, [&] { return visitors_.empty(); });
  }

 private:
  class Visit {
   public:
    explicit Visit(Hook& hook) : hook_(hook) {
      const std::lock_guard lock(hook_.mutex_);
      hook_.visitors_.push_back(std::this_thread::get_id());
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      const std::lock_guard lock(hook_.mutex_);
      hook_.visitors_.erase(std::ranges::find(hook_.visitors_, std::this_thread::get_id()));
      hook_.left_.notify_all();
    }

   private:
    Hook& hook_;
  };

  std::shared_ptr<Callback> current() const {
    const std::lock_guard lock(mutex_);
    return callback_;
  }
  bool has_this_thread() const {
    return std::ranges::find(visitors_, std::this_thread::get_id()) != visitors_.end();
  }

  mutable std::mutex mutex_;
  std::condition_variable left_;
  std::shared_ptr<Callback> callback_;
  std::vector<std::thread::id> visitors_;
};

}  // namespace rozen::params

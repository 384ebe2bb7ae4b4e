#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "support/clock.hpp"

namespace rozen::bridge {

/// Sends to one network from one thread, in order, so that a full link holds up neither Zenoh's
/// threads nor another lane. Thread-safe.
class Lane {
 public:
  class Work {
   public:
    virtual ~Work() = default;
    virtual void take_turn(Lane& lane) = 0;
  };
  using Task = std::move_only_function<void()>;

  void post(const std::shared_ptr<Work>& work);
  void post(Task task);
  void post_at(SteadyTime time, Task task);

  /// Until `stop`.
  void run();
  /// What is due is still done.
  void stop();

 private:
  struct Turns {
    std::shared_ptr<Work> work;
    std::size_t count = 1;
    Task task{};
  };

  void wake(std::unique_lock<std::mutex>& lock);
  /// False once it has stopped.
  bool take_due(std::deque<Turns>& due);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Turns> waiting_;
  std::multimap<SteadyTime, Task> timers_;
  bool is_asleep_ = false;
  bool stopped_ = false;
};

}  // namespace rozen::bridge

#include "bridge/lane.hpp"

#include <utility>

#include "rozen/log.hpp"

namespace rozen::bridge {

void Lane::post(const std::shared_ptr<Work>& work) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  if (!waiting_.empty() && waiting_.back().work == work) {
    ++waiting_.back().count;
  } else {
    waiting_.push_back({work});
  }
  wake(lock);
}

void Lane::post(Task task) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  waiting_.push_back({.work = nullptr, .task = std::move(task)});
  wake(lock);
}

void Lane::post_at(SteadyTime time, Task task) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  timers_.emplace(time, std::move(task));
  wake(lock);
}

void Lane::stop() {
  decltype(timers_) abandoned;
  std::unique_lock lock(mutex_);
  stopped_ = true;
  abandoned.swap(timers_);
  wake(lock);
}

void Lane::wake(std::unique_lock<std::mutex>& lock) {
  const bool was_asleep = std::exchange(is_asleep_, false);
  lock.unlock();
  if (was_asleep) changed_.notify_one();
}

bool Lane::take_due(std::deque<Turns>& due) {
  std::unique_lock lock(mutex_);
  for (;;) {
    while (!timers_.empty() && timers_.begin()->first <= SteadyClock::now()) {
      waiting_.push_back(
          {.work = nullptr, .task = std::move(timers_.extract(timers_.begin()).mapped())});
    }
    if (!waiting_.empty() || stopped_) break;
    is_asleep_ = true;
    if (timers_.empty()) {
      changed_.wait(lock);
    } else {
      changed_.wait_until(lock, SteadyTime(timers_.begin()->first));
    }
  }
  due.swap(waiting_);
  return !due.empty();
}

void Lane::run() {
  for (std::deque<Turns> due; take_due(due);) {
    for (; !due.empty(); due.pop_front()) {
      Turns& turns = due.front();
      while (turns.count-- != 0) {
        try {
          turns.work ? turns.work->take_turn(*this) : turns.task();
        } catch (const std::exception& error) {
          log(LogLevel::Error, error.what());
        }
      }
    }
  }
}

}  // namespace rozen::bridge

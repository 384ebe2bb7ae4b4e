#include "endpoint/watchdog.hpp"

namespace rozen::endpoint {

Watchdog::Watchdog(std::shared_ptr<Task> task, Duration period, OnMissed on_missed)
    : task_(std::move(task)), period_(period), on_missed_(std::move(on_missed)) {
  task_->start([this] {
    check();
    return 0;
  });
}

void Watchdog::feed() {
  const std::lock_guard lock(mutex_);
  const bool was_resting = !due_;
  due_ = deadline_after(period_);
  if (was_resting) task_->post_at(*due_);
}

void Watchdog::check() {
  // However short the period, the thread does not spin on it.
  constexpr std::chrono::milliseconds shortest_wait{1};
  const std::lock_guard lock(mutex_);
  const SteadyTime now = SteadyClock::now();
  if (due_ && now >= *due_) {
    const std::int64_t periods = (now - *due_) / period_ + 1;
    *due_ += periods * period_;
    if (!on_missed_(periods)) due_.reset();
  }
  if (due_) task_->post_at(std::max(*due_, now + shortest_wait));
}

}  // namespace rozen::endpoint

#include "node/timer.hpp"

#include <utility>

#include "endpoint/task_handle.hpp"
#include "node/clock_core.hpp"
#include "support/report.hpp"

namespace rozen::node {
namespace {

using endpoint::Task;

class Schedule {
 public:
  Schedule(Task& task, std::shared_ptr<ClockCore> clock, Duration period)
      : task_(task),
        clock_(std::move(clock)),
        period_(std::min<Duration>(period, std::chrono::years(100))) {}

  /// Whether a call is due, which it then counts as made. Either way the task is posted for the
  /// next.
  bool take_turn() {
    const std::lock_guard lock(mutex_);
    const auto [now, is_simulated, jumps] = clock_->read();
    if (std::exchange(jumps_, jumps) != jumps) due_ = now + period_;
    const Time due = due_;
    if (now >= due) due_ = due + ((now - due) / period_ + 1) * period_;
    if (!is_simulated) {
      task_.post_at(SteadyTime(due_.load().time_since_epoch()));
    } else if (clock_->now() >= due_.load()) {
      task_.post();
    }
    return now >= due;
  }

  void on_time(Time now, const TimeJump* jump) {
    if (jump != nullptr || now >= due_.load()) task_.post();
  }

 private:
  Task& task_;
  const std::shared_ptr<ClockCore> clock_;
  const Duration period_;
  std::mutex mutex_;
  std::optional<std::uint64_t> jumps_;
  std::atomic<Time> due_{};
};

}  // namespace

std::shared_ptr<endpoint::Closable> start_timer(std::shared_ptr<Task> task, const Clock& clock,
                                                Duration period, std::function<void()> callback) {
  if (period <= Duration::zero() || !callback) {
    fail(ErrorCode::InvalidArgument, "a timer needs a positive period and a callback");
  }
  auto timer = std::make_shared<endpoint::TaskHandle>(std::move(task));
  const auto schedule = std::make_shared<Schedule>(*timer->task, clock.core(), period);
  timer->trigger = clock.core()->listen(std::bind_front(&Schedule::on_time, schedule));
  schedule->take_turn();
  timer->task->start([schedule, callback = std::move(callback)] {
    if (schedule->take_turn()) callback();
    return 0;
  });
  return timer;
}

std::shared_ptr<endpoint::Closable> start_jump_watch(
    std::shared_ptr<Task> task, const Clock& clock, std::function<void(const TimeJump&)> callback) {
  struct Pending {
    std::mutex mutex;
    std::optional<TimeJump> jump;
  };
  const auto pending = std::make_shared<Pending>();
  auto watch = std::make_shared<endpoint::TaskHandle>(std::move(task));
  watch->trigger =
      clock.core()->listen([pending, &task = *watch->task](Time, const TimeJump* jump) {
        if (jump == nullptr) return;
        const std::lock_guard lock(pending->mutex);
        const TimeJump first = pending->jump.value_or(*jump);
        pending->jump = {first.before, jump->after, first.source_changed || jump->source_changed};
        task.post();
      });
  watch->task->start([pending, callback = std::move(callback)] {
    std::unique_lock lock(pending->mutex);
    const auto jump = std::exchange(pending->jump, std::nullopt);
    lock.unlock();
    if (jump) callback(*jump);
    return 0;
  });
  return watch;
}

}  // namespace rozen::node

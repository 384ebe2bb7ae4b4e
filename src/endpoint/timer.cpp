#include "endpoint/timer.hpp"

#include "endpoint/task_handle.hpp"
#include "support/report.hpp"

namespace rozen::endpoint {

std::shared_ptr<Closable> start_timer(std::shared_ptr<Task> task, Duration period,
                                      std::function<void()> callback) {
  if (period <= Duration::zero() || !callback) {
    fail(ErrorCode::InvalidArgument, "a timer needs a positive period and a callback");
  }
  auto timer = std::make_shared<TaskHandle>(std::move(task));
  const SteadyTime first = deadline_after(period);
  timer->task->start(
      [&self = *timer->task, period, due = first, callback = std::move(callback)]() mutable {
        const SteadyTime now = SteadyClock::now();
        // A task whose work threw is given another turn at once.
        if (now < due) return 0;
        due += ((now - due) / period + 1) * period;
        self.post_at(due);
        callback();
        return 0;
      });
  timer->task->post_at(first);
  return timer;
}

}  // namespace rozen::endpoint

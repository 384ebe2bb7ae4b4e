#include "endpoint/scheduler.hpp"

#include <thread>
#include <utility>
#include <vector>

#include "endpoint/ready_descriptor.hpp"
#include "endpoint/task_stack.hpp"
#include "support/hurried_callback.hpp"
#include "support/report.hpp"

namespace rozen::endpoint {

/// One spin, which all its threads share. Made and destroyed without the scheduler's lock.
struct Scheduler::Run {
  Run(Scheduler& owner, const std::function<bool()>* condition)
      : scheduler(owner), done(condition), must_check(done != nullptr) {
    const Lock lock(scheduler.mutex_);
    if (scheduler.run_ != nullptr) {
      fail(ErrorCode::InvalidArgument,
           "this executor is already spinning, on another thread or around this callback");
    }
    scheduler.run_ = this;
  }
  Run(const Run&) = delete;
  ~Run() {
    const Lock lock(scheduler.mutex_);
    scheduler.run_ = nullptr;
    scheduler.update_descriptor();
  }

  /// Without the scheduler's lock. Returns whether the run is done.
  bool check() {
    if (done == nullptr) return false;
    const std::lock_guard lock(checking);
    return is_done = is_done || (*done)();
  }

  /// Under the scheduler's lock, while an exception is being handled.
  void note_failure() {
    if (!failure) {
      failure = std::current_exception();
    } else {
      log(LogLevel::Error, formatted("a second callback threw: {}", describe_exception()));
    }
  }

  Scheduler& scheduler;
  const std::function<bool()>* const done;
  std::mutex checking;
  bool is_done = false;
  // Under the scheduler's lock.
  bool must_check;
  bool has_ended = false;
  std::size_t guests = 0;
  std::exception_ptr failure;
};

Scheduler::Scheduler(std::size_t threads) : threads_(threads) {
  if (threads == 0) fail(ErrorCode::InvalidArgument, "an executor needs at least one thread");
}

Scheduler::~Scheduler() = default;

bool Scheduler::run(SteadyTime deadline, const std::function<bool()>& done) {
  if (done && done()) return true;
  Run run(*this, done ? &done : nullptr);
  {
    std::vector<std::jthread> extra;
    while (extra.size() + 1 < threads_) extra.emplace_back([&] { serve(run, deadline); });
    serve(run, deadline);
  }
  if (run.failure) std::rethrow_exception(run.failure);
  return run.check();
}

void Scheduler::serve(Run& run, SteadyTime deadline) noexcept {
  const bool is_timed = deadline != SteadyTime::max();
  Lock lock(mutex_);
  try {
    bool is_done = false;
    // Even with no time at all, work that is ready gets one turn.
    for (bool ran = false; !is_done && !run.has_ended; ran = true) {
      // While a guest has this thread's place, `done` must not run beside its callback.
      if (turns_ < threads_ && std::exchange(run.must_check, false)) {
        lock.unlock();
        is_done = run.check();
        lock.lock();
        if (is_done) break;
      }
      if (std::exchange(stop_requested_, false) || shut_down_) break;
      if (is_timed && ran && SteadyClock::now() >= deadline) break;
      enqueue_due_tasks();
      if (std::shared_ptr<Task> task = turns_ < threads_ ? take_next() : nullptr) {
        is_done = take_turn(lock, run, std::move(task));
      } else if ((!run.must_check || turns_ == threads_) && !run.has_ended) {
        sleep(lock, deadline);
      }
    }
  } catch (...) {
    if (!lock) lock.lock();
    run.note_failure();
  }
  run.has_ended = true;
  work_arrived_.notify_all();
  // No callback outlasts its spin.
  work_arrived_.wait(lock, [&] { return run.guests == 0; });
}

bool Scheduler::take_turn(Lock& lock, Run& run, std::shared_ptr<Task> task) {
  ++turns_;
  const std::unique_ptr<std::size_t, decltype([](std::size_t* turns) { --*turns; })> end(&turns_);
  bool is_done = false;
  execute(lock, std::move(task), [&](const Task::Work& work) {
    const std::size_t backlog = work();
    is_done = run.check();
    return backlog;
  });
  return is_done;
}

bool Scheduler::has_room_for_guest(const Task& task) const {
  const bool is_idle = roused_ < sleepers_ && turns_ < threads_ && ready_.empty();
  return is_idle && !run_->has_ended && !stop_requested_ && !shut_down_ && task.work_ &&
         !task.group_->is_busy();
}

void Scheduler::serve_as_guest(Lock& lock, std::shared_ptr<Task> task) noexcept {
  Run& run = *run_;
  ++run.guests;
  try {
    if (take_turn(lock, run, std::move(task))) run.has_ended = true;
  } catch (...) {
    run.note_failure();
    run.has_ended = true;
  }
  --run.guests;
  if (run.has_ended) return work_arrived_.notify_all();
  if (!ready_.empty() || run.must_check) wake(lock);
}

void Scheduler::sleep(Lock& lock, SteadyTime deadline) {
  const SteadyTime until = agenda_.empty() ? deadline : std::min(deadline, agenda_.begin()->first);
  ++sleepers_;
  if (until == SteadyTime::max()) {
    work_arrived_.wait(lock);
  } else {
    work_arrived_.wait_until(lock, until);
  }
  --sleepers_;
  if (roused_ != 0) --roused_;
}

void Scheduler::run_ready() {
  const Run run(*this, nullptr);
  Lock lock(mutex_);
  const auto run_next = [&] {
    return execute(lock, take_next(), [](const Task::Work& work) { return work(); });
  };
  enqueue_due_tasks();
  std::size_t backlog = 0;
  for (std::size_t turns = ready_.size(); turns != 0 && !ready_.empty(); --turns)
    backlog += run_next();
  for (; backlog != 0 && !ready_.empty(); --backlog) run_next();
}

std::shared_ptr<Task> Scheduler::take_next() {
  while (!ready_.empty()) {
    std::shared_ptr<Task> task = std::move(ready_.front());
    ready_.pop_front();
    if (Group& group = *task->group_; group.is_busy()) {
      group.waiting_.push_back(std::move(task));
      continue;
    }
    task->queued_ = false;
    if (!ready_.empty() && roused_ < sleepers_) {
      ++roused_;
      work_arrived_.notify_one();
    }
    return task;
  }
  return nullptr;
}

void Scheduler::resume(Group& group) {
  if (group.is_busy() || group.waiting_.empty()) return;
  ready_.push_front(std::move(group.waiting_.front()));
  group.waiting_.pop_front();
}

template <class Work>
std::size_t Scheduler::execute(Lock& lock, std::shared_ptr<Task> task, const Work& work) {
  const TaskFrame frame(*task);
  ++task->running_;
  ++task->group_->running_;
  lock.unlock();

  const auto finish = [&](bool again) {
    lock.lock();
    if (task->cancelled_ && task->running_ == 1) {
      // What the work owns may close other handles as it goes, so it goes without the lock.
      Task::Work owned = std::exchange(task->work_, nullptr);
      lock.unlock();
      owned = nullptr;
      lock.lock();
      task_ended_.notify_all();
    }
    --task->running_;
    --task->group_->running_;
    resume(*task->group_);
    if (again && !task->cancelled_) enqueue(std::move(task));
  };
  std::size_t backlog = 0;
  try {
    std::optional<HurriedCallback> hurried;
    if (task->is_hurried_) hurried.emplace();
    backlog = work(task->work_);
  } catch (...) {
    finish(true);
    throw;
  }
  finish(backlog != 0);
  return backlog;
}

void Scheduler::recheck() {
  Lock lock(mutex_);
  if (run_ == nullptr || run_->done == nullptr) return;
  run_->must_check = true;
  wake(lock);
}

void Scheduler::stop() {
  Lock lock(mutex_);
  stop_requested_ = true;
  wake(lock);
}

void Scheduler::shut_down() {
  Lock lock(mutex_);
  shut_down_ = true;
  wake(lock);
}

void Scheduler::enqueue(std::shared_ptr<Task> task) {
  if (!task->work_) {
    task->posted_early_ = true;
  } else if (!std::exchange(task->queued_, true)) {
    ready_.push_back(std::move(task));
  }
}

void Scheduler::enqueue_due_tasks() {
  if (agenda_.empty()) return;
  const SteadyTime now = SteadyClock::now();
  while (!agenda_.empty() && agenda_.begin()->first <= now) {
    std::shared_ptr<Task> task = agenda_.begin()->second;
    task->leave_agenda();
    enqueue(std::move(task));
  }
}

void Scheduler::wake(Lock& lock) {
  if (run_ == nullptr) update_descriptor();
  const bool must_notify = roused_ < sleepers_;
  if (must_notify) ++roused_;
  lock.unlock();
  if (must_notify) work_arrived_.notify_one();
}

int Scheduler::descriptor() {
  const Lock lock(mutex_);
  if (!descriptor_) descriptor_ = std::make_unique<ReadyDescriptor>();
  update_descriptor();
  return descriptor_->get();
}

void Scheduler::update_descriptor() {
  if (!descriptor_) return;
  const SteadyTime next = agenda_.empty() ? SteadyTime::max() : agenda_.begin()->first;
  descriptor_->set_ready_from(ready_.empty() ? next : SteadyTime::min());
}

void Task::start(Work work) {
  Scheduler::Lock lock(scheduler_.mutex_);
  if (cancelled_) return;
  work_ = std::move(work);
  if (!posted_early_) return;
  scheduler_.enqueue(shared_from_this());
  scheduler_.wake(lock);
}

void Task::post() {
  Scheduler::Lock lock(scheduler_.mutex_);
  if (cancelled_ || queued_) return;
  scheduler_.enqueue(shared_from_this());
  scheduler_.wake(lock);
}

void Task::post_or_run() {
  if (!is_hurried_) return post();
  // The callback may close the task's owner, and destroy the executor.
  const std::shared_ptr<Task> self = shared_from_this();
  Scheduler::Lock lock(scheduler_.mutex_);
  if (cancelled_ || queued_) return;
  if (scheduler_.has_room_for_guest(*this)) return scheduler_.serve_as_guest(lock, self);
  scheduler_.enqueue(self);
  scheduler_.wake(lock);
}

void Task::post_at(SteadyTime time) {
  Scheduler::Lock lock(scheduler_.mutex_);
  if (cancelled_ || (appointment_ && (*appointment_)->first <= time)) return;
  leave_agenda();
  appointment_ = scheduler_.agenda_.emplace(time, shared_from_this());
  if (*appointment_ != scheduler_.agenda_.begin()) return;
  // Any one of them may be in a long callback by then.
  if (scheduler_.sleepers_ > 1) scheduler_.work_arrived_.notify_all();
  scheduler_.wake(lock);
}

bool Task::lend_thread(const std::function<void()>& work) {
  if (!TaskFrame::any([&](const Task& task) { return &task.scheduler_ == &scheduler_; }))
    return true;
  if (!is_reentrant() && TaskFrame::any([&](const Task& task) { return &task == this; }))
    return false;
  const bool holds_group = TaskFrame::any([&](const Task& task) { return task.group_ == group_; });
  Scheduler::Lock lock(scheduler_.mutex_);
  // If another thread has the group, that thread goes on to this task.
  if (cancelled_ || !work_ || (group_->is_busy() && !holds_group)) return true;
  scheduler_.execute(lock, shared_from_this(), [&](const Work&) {
    work();
    return std::size_t{0};
  });
  scheduler_.wake(lock);
  return true;
}

void Task::cancel() {
  Work work;
  Scheduler::Lock lock(scheduler_.mutex_);
  cancelled_ = true;
  leave_agenda();
  if (std::exchange(queued_, false)) {
    std::erase(group_->waiting_, shared_from_this());
    // It may have had the turn of a group that has more waiting.
    if (std::erase(scheduler_.ready_, shared_from_this()) != 0) scheduler_.resume(*group_);
  }
  if (running_ == 0) {
    work.swap(work_);
  } else if (const TaskWait wait(this); wait.is_safe()) {
    scheduler_.task_ended_.wait(lock, [&] { return running_ == 0; });
  }
}

void Task::leave_agenda() {
  if (appointment_) scheduler_.agenda_.erase(*std::exchange(appointment_, std::nullopt));
}

}  // namespace rozen::endpoint

#include "endpoint/scheduler.hpp"

#include <utility>

#include "endpoint/ready_descriptor.hpp"
#include "support/report.hpp"

namespace rozen::endpoint {

namespace {

/// The one that this thread is running, if any.
thread_local Scheduler* current = nullptr;

}  // namespace

/// One thread's stay inside the scheduler.
class Scheduler::Turn {
 public:
  explicit Turn(Scheduler& scheduler) : lock(scheduler.mutex_), scheduler_(scheduler) {
    if (scheduler.runner_ != std::thread::id()) {
      fail(ErrorCode::InvalidArgument,
           "this executor is already spinning, on another thread or around this callback");
    }
    scheduler.runner_ = std::this_thread::get_id();
    outer_ = std::exchange(current, &scheduler);
  }
  Turn(const Turn&) = delete;
  ~Turn() {
    if (!lock) lock.lock();
    current = outer_;
    scheduler_.runner_ = {};
    scheduler_.update_descriptor();
  }

  Lock lock;

 private:
  Scheduler& scheduler_;
  Scheduler* outer_ = nullptr;
};

/// Notes that this thread's task waits for another scheduler's, unless that would close a circle.
class Scheduler::Awaiting {
 public:
  explicit Awaiting(const Scheduler& other) {
    const std::lock_guard lock(mutex());
    const Scheduler* link = &other;
    while (link != nullptr && link != current) link = link->awaited_;
    is_safe_ = link == nullptr;
    if (current != nullptr && is_safe_) current->awaited_ = &other;
  }
  Awaiting(const Awaiting&) = delete;
  ~Awaiting() {
    const std::lock_guard lock(mutex());
    if (current != nullptr) current->awaited_ = nullptr;
  }

  bool is_safe() const { return is_safe_; }

 private:
  static std::mutex& mutex() {
    static std::mutex instance;
    return instance;
  }

  bool is_safe_;
};

Scheduler::Scheduler() = default;
Scheduler::~Scheduler() = default;

bool Scheduler::run(SteadyTime deadline, const std::function<bool()>& done) {
  const bool is_timed = deadline != SteadyTime::max();
  bool is_done = false;
  const auto check = [&] { is_done = done && done(); };
  if (check(); is_done) return true;
  Turn turn(*this);
  for (bool ran = false; !is_done;) {
    // Even with no time at all, work that is ready gets one turn.
    if (take_stop_request() || (is_timed && ran && SteadyClock::now() >= deadline)) {
      turn.lock.unlock();
      return done && done();
    }
    ran = true;
    enqueue_due_tasks();
    if (!ready_.empty()) {
      run_next(turn.lock, check);
      continue;
    }
    const SteadyTime until =
        agenda_.empty() ? deadline : std::min(deadline, agenda_.begin()->first);
    sleeping_ = true;
    if (until == SteadyTime::max()) {
      work_arrived_.wait(turn.lock);
    } else {
      work_arrived_.wait_until(turn.lock, until);
    }
    sleeping_ = false;
  }
  return true;
}

void Scheduler::run_ready() {
  Turn turn(*this);
  enqueue_due_tasks();
  std::size_t backlog = 0;
  for (std::size_t turns = ready_.size(); turns != 0 && !ready_.empty(); --turns)
    backlog += run_next(turn.lock, [] {});
  for (; backlog != 0 && !ready_.empty(); --backlog) run_next(turn.lock, [] {});
}

template <class Afterwards>
std::size_t Scheduler::run_next(Lock& lock, Afterwards afterwards) {
  std::shared_ptr<Task> task = std::move(ready_.front());
  ready_.pop_front();
  task->queued_ = false;
  running_ = task.get();
  lock.unlock();

  const auto finish = [&](bool again) {
    lock.lock();
    if (task->cancelled_) {
      // What the work owns may close other handles as it goes, so it goes without the lock.
      Task::Work work = std::exchange(task->work_, nullptr);
      lock.unlock();
      work = nullptr;
      lock.lock();
      task_ended_.notify_all();
    } else if (again) {
      enqueue(std::move(task));
    }
    running_ = nullptr;
  };
  std::size_t backlog = 0;
  try {
    backlog = task->work_();
    afterwards();
  } catch (...) {
    finish(true);
    throw;
  }
  finish(backlog != 0);
  return backlog;
}

bool Scheduler::take_stop_request() { return std::exchange(stop_requested_, false) || shut_down_; }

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
  if (runner_ == std::thread::id()) update_descriptor();
  const bool was_sleeping = std::exchange(sleeping_, false);
  lock.unlock();
  if (was_sleeping) work_arrived_.notify_one();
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
  Scheduler::Lock lock(scheduler_->mutex_);
  if (cancelled_) return;
  work_ = std::move(work);
  if (!posted_early_) return;
  scheduler_->enqueue(shared_from_this());
  scheduler_->wake(lock);
}

void Task::post() {
  Scheduler::Lock lock(scheduler_->mutex_);
  if (cancelled_ || queued_) return;
  scheduler_->enqueue(shared_from_this());
  scheduler_->wake(lock);
}

void Task::post_at(SteadyTime time) {
  Scheduler::Lock lock(scheduler_->mutex_);
  if (cancelled_ || (appointment_ && (*appointment_)->first <= time)) return;
  leave_agenda();
  appointment_ = scheduler_->agenda_.emplace(time, shared_from_this());
  if (*appointment_ == scheduler_->agenda_.begin()) scheduler_->wake(lock);
}

void Task::cancel() {
  Work work;
  Scheduler::Lock lock(scheduler_->mutex_);
  cancelled_ = true;
  leave_agenda();
  if (std::exchange(queued_, false)) std::erase(scheduler_->ready_, shared_from_this());
  if (scheduler_->running_ != this) {
    work.swap(work_);
  } else if (scheduler_->runner_ != std::this_thread::get_id()) {
    const Scheduler::Awaiting awaiting(*scheduler_);
    if (awaiting.is_safe())
      scheduler_->task_ended_.wait(lock, [&] { return scheduler_->running_ != this; });
  }
}

void Task::leave_agenda() {
  if (appointment_) scheduler_->agenda_.erase(*std::exchange(appointment_, std::nullopt));
}

}  // namespace rozen::endpoint

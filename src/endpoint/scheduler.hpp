#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "support/clock.hpp"

namespace rozen::endpoint {

class Group;
class ReadyDescriptor;
class Task;

/// Runs tasks in the order in which they became ready, while a thread is inside `run`. Thread-safe.
class Scheduler {
 public:
  explicit Scheduler(std::size_t threads = 1);
  ~Scheduler();

  /// Runs until `deadline`, `stop()` or, if it is set, `done()`. Returns whether it was `done`.
  bool run(SteadyTime deadline, const std::function<bool()>& done = {});
  /// Gives as many turns as the tasks need now, and no more however fast work arrives.
  void run_ready();
  /// Has the current run ask `done` again.
  void recheck();
  /// Ends the current run, or else the next.
  void stop();
  /// Ends every run from now on.
  void shut_down();

  int descriptor();
  /// Turns low-latency mode on, before there is any task. See `Task::post_or_run`.
  void admit_guests() { admits_guests_ = true; }

 private:
  friend class Task;
  struct Run;
  using Lock = std::unique_lock<std::mutex>;
  using Agenda = std::multimap<SteadyTime, std::shared_ptr<Task>>;

  /// One thread's part in a run.
  void serve(Run& run, SteadyTime deadline) noexcept;
  /// Gives the task a turn, and returns whether the run is done after it.
  bool take_turn(Lock& lock, Run& run, std::shared_ptr<Task> task);
  /// Whether another thread may now run the task in the place of one that sleeps.
  bool has_room_for_guest(const Task& task) const;
  void serve_as_guest(Lock& lock, std::shared_ptr<Task> task) noexcept;
  void sleep(Lock& lock, SteadyTime deadline);
  void enqueue(std::shared_ptr<Task> task);
  void enqueue_due_tasks();
  /// Null if no task can run now.
  std::shared_ptr<Task> take_next();
  /// Gives a group that has become free its next turn.
  void resume(Group& group);
  /// Runs `work` as the task, without the lock. It returns, like this, the task's backlog.
  template <class Work>
  std::size_t execute(Lock& lock, std::shared_ptr<Task> task, const Work& work);
  void wake(Lock& lock);
  void update_descriptor();

  const std::size_t threads_;
  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable task_ended_;
  std::deque<std::shared_ptr<Task>> ready_;
  Agenda agenda_;
  Run* run_ = nullptr;
  std::size_t sleepers_ = 0;
  std::size_t roused_ = 0;  // Of those, how many have been told to wake.
  std::size_t turns_ = 0;   // Being taken now, by the run's threads and by guests.
  bool admits_guests_ = false;
  bool stop_requested_ = false;
  bool shut_down_ = false;
  std::unique_ptr<ReadyDescriptor> descriptor_;
};

/// Tasks of one scheduler. Unless it is reentrant, one of them runs at a time.
class Group {
 public:
  explicit Group(std::shared_ptr<Scheduler> owner, bool reentrant = false)
      : scheduler(std::move(owner)), is_reentrant(reentrant) {}

  const std::shared_ptr<Scheduler> scheduler;
  const bool is_reentrant;

 private:
  friend class Scheduler;
  friend class Task;

  bool is_busy() const { return !is_reentrant && running_ != 0; }

  // Under the scheduler's lock.
  std::size_t running_ = 0;
  std::deque<std::shared_ptr<Task>> waiting_;  // Their turn came while it was busy.
};

/// Work that a scheduler runs whenever it is posted, until it is cancelled. Thread-safe.
class Task : public std::enable_shared_from_this<Task> {
 public:
  /// Returns how many more turns it needs, which it gets between those of other tasks.
  using Work = std::function<std::size_t()>;

  enum class Trigger { Other, Network };

  explicit Task(std::shared_ptr<Group> group, Trigger trigger = Trigger::Other)
      : group_(std::move(group)),
        scheduler_(*group_->scheduler),
        is_hurried_(trigger == Trigger::Network && scheduler_.admits_guests_) {}

  /// Once. Earlier posts take effect now. `work` may own the task's owner: `cancel` breaks the
  /// cycle.
  void start(Work work);

  /// Posts merge until the work starts.
  void post();
  /// For a thread of Zenoh's that holds no lock. In low-latency mode, if the scheduler is idle in a
  /// run, the work runs here and now.
  void post_or_run();
  /// Posts at `time`, unless it is already due earlier.
  void post_at(SteadyTime time);

  bool is_reentrant() const { return group_->is_reentrant; }
  /// For work that has taken one item, and is about to spend time on it.
  void share_backlog(std::size_t backlog) {
    if (backlog != 0 && is_reentrant()) post();
  }

  /// For a thread that is about to wait for this task. If it is itself in a task of the same
  /// scheduler, and so may be what keeps this one from running, it runs `work` as this task.
  /// Returns false if the task could only run after the wait.
  bool lend_thread(const std::function<void()>& work);

  /// Waits for the work to end, unless that is waiting for the caller. It never starts again.
  void cancel();

  Scheduler& scheduler() const { return scheduler_; }

 private:
  friend class Scheduler;

  void leave_agenda();

  const std::shared_ptr<Group> group_;
  Scheduler& scheduler_;
  const bool is_hurried_;
  // All under the scheduler's lock.
  Work work_;
  std::optional<Scheduler::Agenda::iterator> appointment_;
  std::size_t running_ = 0;
  bool queued_ = false;
  bool posted_early_ = false;
  bool cancelled_ = false;
};

}  // namespace rozen::endpoint

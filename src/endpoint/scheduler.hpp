#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "support/clock.hpp"

namespace rozen::endpoint {

class ReadyDescriptor;
class Task;

/// Runs tasks, one at a time and in turn, on the thread that is inside `run`. Thread-safe.
class Scheduler {
 public:
  Scheduler();
  ~Scheduler();

  /// Runs until `deadline`, `stop()` or, if it is set, `done()`. Returns whether it was `done`.
  bool run(SteadyTime deadline, const std::function<bool()>& done = {});
  /// Gives as many turns as the tasks need now, and no more however fast work arrives.
  void run_ready();
  /// Ends the current run, or else the next.
  void stop();
  /// Ends every run from now on.
  void shut_down();

  int descriptor();

 private:
  friend class Task;
  class Turn;
  class Awaiting;
  using Lock = std::unique_lock<std::mutex>;
  using Agenda = std::multimap<SteadyTime, std::shared_ptr<Task>>;

  bool take_stop_request();
  void enqueue(std::shared_ptr<Task> task);
  void enqueue_due_tasks();
  /// Returns the task's backlog. `afterwards` runs before the lock is taken again.
  template <class Afterwards>
  std::size_t run_next(Lock& lock, Afterwards afterwards);
  void wake(Lock& lock);
  void update_descriptor();

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable task_ended_;
  std::deque<std::shared_ptr<Task>> ready_;
  Agenda agenda_;
  const Task* running_ = nullptr;
  std::thread::id runner_;
  const Scheduler* awaited_ = nullptr;  // Whose task the running one waits for.
  bool sleeping_ = false;
  bool stop_requested_ = false;
  bool shut_down_ = false;
  std::unique_ptr<ReadyDescriptor> descriptor_;
};

/// Work that a scheduler runs whenever it is posted, until it is cancelled. Thread-safe.
class Task : public std::enable_shared_from_this<Task> {
 public:
  /// Returns how many more turns it needs, which it gets between those of other tasks.
  using Work = std::function<std::size_t()>;

  explicit Task(std::shared_ptr<Scheduler> scheduler) : scheduler_(std::move(scheduler)) {}

  /// Once. Earlier posts take effect now. `work` may own the task's owner: `cancel` breaks the
  /// cycle.
  void start(Work work);

  /// Posts merge until the work starts.
  void post();
  /// Posts at `time`, unless it is already due earlier.
  void post_at(SteadyTime time);

  /// Waits for the work to end, unless that is waiting for the caller. It never starts again.
  void cancel();

 private:
  friend class Scheduler;

  void leave_agenda();

  // All under the scheduler's lock.
  const std::shared_ptr<Scheduler> scheduler_;
  Work work_;
  std::optional<Scheduler::Agenda::iterator> appointment_;
  bool queued_ = false;
  bool posted_early_ = false;
  bool cancelled_ = false;
};

}  // namespace rozen::endpoint

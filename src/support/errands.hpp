#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace rozen {

/// Runs work that may block for long, each piece on a thread that no other piece holds up. Threads
/// are reused, and end when idle. Thread-safe; copies share the threads.
class Errands {
 public:
  /// `work` owns what it uses, as nothing waits for it to the end.
  void run(std::function<void()> work) const;
  /// Waits until none is left. False on timeout.
  bool wait(std::chrono::nanoseconds timeout) const;

 private:
  struct State {
    void serve();

    std::mutex mutex;
    std::condition_variable work_arrived;
    std::condition_variable all_done;
    std::deque<std::function<void()>> waiting;
    std::size_t threads = 0;
    std::size_t unfinished = 0;
  };

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace rozen

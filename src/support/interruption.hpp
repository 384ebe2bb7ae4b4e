#pragma once

#include <condition_variable>
#include <mutex>

#include "support/clock.hpp"

namespace rozen {

/// Lets a language's runtime see its signals while this thread waits for the network. For as long
/// as this exists, `await` calls `check` now and then, and `check` ends the wait by throwing.
class Interruption {
 public:
  using Check = void (*)();
  static constexpr std::chrono::milliseconds period{50};

  explicit Interruption(Check check);
  Interruption(const Interruption&) = delete;
  ~Interruption();

  /// Of the innermost one. May be null.
  static Check current();

 private:
  Check outer_;
};

/// Returns whether it is `done` by the deadline.
template <class Done>
bool await(std::condition_variable& changed, std::unique_lock<std::mutex>& lock,
           SteadyTime deadline, Done done) {
  if (const Interruption::Check check = Interruption::current()) {
    for (SteadyTime pause; (pause = deadline_after(Interruption::period)) < deadline;) {
      if (changed.wait_until(lock, pause, done)) return true;
      lock.unlock();
      check();
      lock.lock();
    }
  }
  if (deadline != SteadyTime::max()) return changed.wait_until(lock, deadline, done);
  changed.wait(lock, done);
  return true;
}

}  // namespace rozen

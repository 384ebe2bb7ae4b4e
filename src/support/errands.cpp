#include "support/errands.hpp"

#include <thread>

#include "support/report.hpp"

namespace rozen {

void Errands::run(std::function<void()> work) const {
  std::unique_lock lock(state_->mutex);
  if (state_->threads == state_->unfinished) {
    std::thread(&State::serve, state_).detach();
    ++state_->threads;
  }
  state_->waiting.push_back(std::move(work));
  ++state_->unfinished;
  lock.unlock();
  state_->work_arrived.notify_one();
}

bool Errands::wait(std::chrono::nanoseconds timeout) const {
  std::unique_lock lock(state_->mutex);
  return state_->all_done.wait_for(lock, timeout, [&] { return state_->unfinished == 0; });
}

void Errands::State::serve() {
  constexpr std::chrono::seconds longest_idle{5};
  std::unique_lock lock(mutex);
  while (work_arrived.wait_for(lock, longest_idle, [&] { return !waiting.empty(); })) {
    std::function<void()> work = std::move(waiting.front());
    waiting.pop_front();
    lock.unlock();
    try {
      work();
    } catch (const std::exception& error) {
      log(LogLevel::Error, error.what());
    }
    work = nullptr;
    lock.lock();
    if (--unfinished == 0) all_done.notify_all();
  }
  --threads;
}

}  // namespace rozen

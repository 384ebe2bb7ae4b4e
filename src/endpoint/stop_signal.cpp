#include "endpoint/stop_signal.hpp"

#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <thread>

#include "support/clock.hpp"

namespace rozen::endpoint {
namespace {

// A handler may do little more than post a semaphore, so a thread passes the signal on.
struct Relay {
  Relay() {
    sem_init(&signalled, 0, 0);
    std::thread([this] {
      for (;;) {
        if (sem_wait(&signalled) != 0) continue;
        const std::lock_guard lock(mutex);
        for (const auto& callback : callbacks) callback();
      }
    }).detach();
  }

  sem_t signalled{};
  std::atomic<SteadyTime> first_signal;
  std::mutex mutex;
  std::list<std::function<void()>> callbacks;
  struct sigaction previous_interrupt{};
  struct sigaction previous_terminate{};
};

Relay& relay() {
  static auto* const instance = new Relay;
  return *instance;
}

}  // namespace

StopSignal::StopSignal(std::function<void()> on_signal) {
  const std::lock_guard lock(relay().mutex);
  callback_ = relay().callbacks.insert(relay().callbacks.end(), std::move(on_signal));
  if (relay().callbacks.size() > 1) return;
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  relay().first_signal = SteadyTime::max();
  action.sa_handler = [](int number) {
    // Launchers send two at once, but one that comes later means that the stop is stuck.
    const SteadyTime now = SteadyClock::now();
    SteadyTime first = SteadyTime::max();
    if (!relay().first_signal.compare_exchange_strong(first, now) &&
        now - first > std::chrono::seconds(1)) {
      std::signal(number, SIG_DFL);
      std::raise(number);
    }
    const int saved = errno;
    sem_post(&relay().signalled);
    errno = saved;
  };
  sigaction(SIGINT, &action, &relay().previous_interrupt);
  sigaction(SIGTERM, &action, &relay().previous_terminate);
}

StopSignal::~StopSignal() {
  const std::lock_guard lock(relay().mutex);
  relay().callbacks.erase(callback_);
  if (!relay().callbacks.empty()) return;
  sigaction(SIGINT, &relay().previous_interrupt, nullptr);
  sigaction(SIGTERM, &relay().previous_terminate, nullptr);
}

}  // namespace rozen::endpoint

#include "rozen/executor.hpp"

#include "endpoint/scheduler.hpp"
#include "endpoint/stop_signal.hpp"

namespace rozen {

CallbackGroup::CallbackGroup(const Executor& executor, Concurrency concurrency)
    : core_(std::make_shared<endpoint::Group>(executor.scheduler(),
                                              concurrency == Concurrency::Reentrant)) {}

Executor::Executor(std::size_t threads)
    : scheduler_(std::make_shared<endpoint::Scheduler>(threads)) {}

void Executor::spin() { spin_until({}); }
void Executor::spin_for(Duration duration) { spin_until({}, duration); }

void Executor::spin_until_signal() {
  const endpoint::StopSignal signal([scheduler = scheduler_] { scheduler->stop(); });
  spin();
}

// A callback may destroy this executor, so each spin holds the scheduler itself.
bool Executor::spin_until(const std::function<bool()>& done, Duration timeout) {
  const auto scheduler = scheduler_;
  return scheduler->run(timeout == forever ? SteadyTime::max() : deadline_after(timeout), done);
}

void Executor::spin_some() {
  const auto scheduler = scheduler_;
  scheduler->run_ready();
}

void Executor::stop() { scheduler_->stop(); }
int Executor::descriptor() { return scheduler_->descriptor(); }

}  // namespace rozen

#include "node/clock_core.hpp"

#include "support/clock.hpp"

namespace rozen {
namespace node {
namespace {

Time steady_time() { return Time(SteadyClock::now().time_since_epoch()); }

}  // namespace

Time ClockCore::machine_time() const {
  return is_steady_ ? steady_time() : std::chrono::system_clock::now();
}
Time ClockCore::now() const { return is_simulated_ ? simulated_time_.load() : machine_time(); }

ClockCore::Reading ClockCore::read() const {
  const Lock lock(mutex_);
  return {is_simulated_ ? simulated_time_.load() : steady_time(), is_simulated_, jumps_};
}

bool ClockCore::await(Lock& lock, Time time) const {
  const std::uint64_t jumps = jumps_;
  const auto is_cut_short = [&] { return interrupted_ || jumps_ != jumps; };
  while (!is_cut_short() && now() < time) {
    if (is_simulated_) {
      changed_.wait(lock);
    } else if (is_steady_) {
      changed_.wait_until(lock, SteadyTime(time.time_since_epoch()));
    } else {
      changed_.wait_until(lock, time);
    }
  }
  return !is_cut_short();
}

bool ClockCore::sleep_until(Time time) const {
  Lock lock(mutex_);
  return await(lock, time);
}

bool ClockCore::sleep_for(Duration duration) const {
  Lock lock(mutex_);
  if (!is_simulated_) {
    return !changed_.wait_until(lock, deadline_after(duration),
                                [&, jumps = jumps_] { return interrupted_ || jumps_ != jumps; });
  }
  // Counted from zero, it would end with the first word from the simulation.
  return await(lock, Time(Duration(1))) &&
         await(lock, now() + std::min(duration, Time::max() - now()));
}

std::shared_ptr<void> ClockCore::listen(Listener listener) {
  const Lock lock(mutex_);
  const auto position = listeners_.insert(listeners_.end(), std::move(listener));
  return {nullptr, [self = shared_from_this(), position](void*) {
            const Lock removal(self->mutex_);
            self->listeners_.erase(position);
          }};
}

void ClockCore::set_simulated(bool is_simulated) {
  const Lock lock(mutex_);
  if (is_simulated == is_simulated_) return;
  const Time before = now();
  if (is_simulated) simulated_time_ = Time();
  is_simulated_ = is_simulated;
  const TimeJump jump{before, now(), true};
  announce(&jump);
}

void ClockCore::advance_to(Time time) {
  const Lock lock(mutex_);
  if (!is_simulated_) return;
  const TimeJump jump{simulated_time_.exchange(time), time};
  announce(time < jump.before ? &jump : nullptr);
}

void ClockCore::announce(const TimeJump* jump) {
  if (jump != nullptr) ++jumps_;
  for (const Listener& listener : listeners_) listener(now(), jump);
  changed_.notify_all();
}

void ClockCore::interrupt() {
  const Lock lock(mutex_);
  interrupted_ = true;
  changed_.notify_all();
}

}  // namespace node

Clock Clock::system() { return Clock(std::make_shared<node::ClockCore>()); }
Clock Clock::steady() { return Clock(std::make_shared<node::ClockCore>(true)); }
Time Clock::now() const { return core_->now(); }
bool Clock::is_simulated() const { return core_->read().is_simulated; }
bool Clock::sleep_until(Time time) const { return core_->sleep_until(time); }
bool Clock::sleep_for(Duration duration) const { return core_->sleep_for(duration); }

}  // namespace rozen

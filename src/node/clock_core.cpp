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

std::optional<bool> ClockCore::try_sleep(Time time, std::uint64_t jumps, Duration stretch) const {
  const SteadyTime give_up = deadline_after(stretch);
  Lock lock(mutex_);
  while (!interrupted_ && jumps_ == jumps) {
    const Time present = now();
    if (present >= time) return true;
    if (SteadyClock::now() >= give_up) return std::nullopt;
    changed_.wait_until(
        lock, is_simulated_ ? give_up : std::min(give_up, deadline_after(time - present)));
  }
  return false;
}

bool ClockCore::sleep_until(Time time) const {
  return try_sleep(time, read().jumps, forever).value_or(false);
}

bool ClockCore::sleep_for(Duration duration) const {
  const Reading start = read();
  // By the stretch, so that setting the system's clock does not change it.
  if (!start.is_simulated) return !try_sleep(Time::max(), start.jumps, duration).has_value();
  // Counted from zero, it would end with the first word from the simulation.
  return try_sleep(Time(Duration(1)), start.jumps, forever).value_or(false) &&
         try_sleep(now() + std::min(duration, Time::max() - now()), start.jumps, forever)
             .value_or(false);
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

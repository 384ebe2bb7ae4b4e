#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "rozen/executor.hpp"
#include "rozen/qos.hpp"

namespace rozen {

namespace node {
class ClockCore;
}

/// A break in a node's time: it went back, or changed between the system's and the simulation's.
struct TimeJump {
  Time before{};
  Time after{};
  bool source_changed = false;
};

/// A source of time. A node's is the system's, or `/clock` while its `use_sim_time` is true.
/// Thread-safe; copies are the same clock.
class Clock {
 public:
  explicit Clock(std::shared_ptr<node::ClockCore> core) : core_(std::move(core)) {}
  static Clock system();
  /// Never goes back. Its zero means nothing.
  static Clock steady();

  /// In simulation it is zero until `/clock` has spoken.
  Time now() const;
  bool is_simulated() const;

  /// Both return false if a `TimeJump`, or the closing of the node, cuts them short. They need no
  /// executor to spin.
  bool sleep_until(Time time) const;
  bool sleep_for(Duration duration) const;

  const std::shared_ptr<node::ClockCore>& core() const { return core_; }

 private:
  std::shared_ptr<node::ClockCore> core_;
};

struct TimerOptions {
  /// Both are the node's by default.
  std::optional<Clock> clock{};
  std::optional<CallbackGroup> group{};
};

/// A time as a `builtin_interfaces::msg::Time`, or any struct of `sec` and `nanosec`.
template <class Stamp>
Stamp to_stamp(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return {static_cast<std::int32_t>(seconds.time_since_epoch().count()),
          static_cast<std::uint32_t>((time - seconds).count())};
}

template <class Stamp>
Time from_stamp(const Stamp& stamp) {
  return Time(std::chrono::seconds(stamp.sec) + Duration(stamp.nanosec));
}

}  // namespace rozen

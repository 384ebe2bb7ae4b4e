#pragma once

#include <algorithm>
#include <chrono>

namespace rozen {

using SteadyClock = std::chrono::steady_clock;
using SteadyTime = SteadyClock::time_point;

/// The time `timeout` from now. An endless timeout becomes a century, which no wait overflows on.
inline SteadyTime deadline_after(std::chrono::nanoseconds timeout) {
  constexpr std::chrono::nanoseconds century = std::chrono::years(100);
  return SteadyClock::now() + std::clamp(timeout, std::chrono::nanoseconds::zero(), century);
}

inline double to_seconds(std::chrono::nanoseconds duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace rozen

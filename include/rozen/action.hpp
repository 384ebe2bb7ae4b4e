#pragma once

// What action servers and clients have in common.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "rozen/message.hpp"
#include "rozen/qos.hpp"

namespace rozen {

template <class A>
concept GeneratedAction =
    GeneratedMessage<typename A::Goal> && GeneratedMessage<typename A::Result> &&
    GeneratedMessage<typename A::Feedback>;

using GoalId = std::array<std::uint8_t, 16>;

/// The numbers are those of `action_msgs/msg/GoalStatus`.
enum class GoalStatus : std::int8_t {
  Unknown,
  Accepted,
  Executing,
  Canceling,
  Succeeded,
  Canceled,
  Aborted,
};

/// As ROS's tools print it: `SUCCEEDED`.
std::string_view to_string(GoalStatus status);

constexpr bool has_ended(GoalStatus status) { return status >= GoalStatus::Succeeded; }

struct GoalInfo {
  GoalId id{};
  Time accepted{};  ///< By the server's clock.
  GoalStatus status = GoalStatus::Unknown;
  friend bool operator==(const GoalInfo&, const GoalInfo&) = default;
};

}  // namespace rozen

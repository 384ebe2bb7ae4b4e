#pragma once

#include <array>
#include <string>
#include <string_view>

namespace rozen::wire {

/// One of the five endpoints that an action consists of.
struct ActionPart {
  std::string_view suffix;
  /// Both are empty if the part's type is the same in every action.
  std::string_view type_suffix{};
  std::string_view field{};  ///< Of the action's type.
  /// The part's type, if it is the same in every action.
  std::string_view fixed_type{};

  std::string name_in(std::string_view action) const { return std::string(action).append(suffix); }
  /// Empty if the name is not that of this part.
  std::string action_of(std::string_view name) const {
    return std::string(name.substr(0, name.ends_with(suffix) ? name.size() - suffix.size() : 0));
  }
  std::string type_in(std::string_view action_type) const {
    return std::string(fixed_type.empty() ? action_type : fixed_type).append(type_suffix);
  }
  std::string action_type_of(std::string_view type) const {
    if (type.ends_with(type_suffix)) type.remove_suffix(type_suffix.size());
    return std::string(type);
  }
};

inline constexpr ActionPart send_goal{"/_action/send_goal", "_SendGoal", "send_goal_service"};
inline constexpr ActionPart get_result{"/_action/get_result", "_GetResult", "get_result_service"};
inline constexpr ActionPart cancel_goal{.suffix = "/_action/cancel_goal",
                                        .fixed_type = "action_msgs/srv/CancelGoal"};
inline constexpr ActionPart feedback{"/_action/feedback", "_FeedbackMessage", "feedback_message"};
inline constexpr ActionPart goal_status{.suffix = "/_action/status",
                                        .fixed_type = "action_msgs/msg/GoalStatusArray"};
inline constexpr std::array action_parts{send_goal, get_result, cancel_goal, feedback, goal_status};

}  // namespace rozen::wire

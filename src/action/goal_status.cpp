#include "rozen/action.hpp"

namespace rozen {

std::string_view to_string(GoalStatus status) {
  constexpr std::array<std::string_view, 7> names{"UNKNOWN",   "ACCEPTED", "EXECUTING", "CANCELING",
                                                  "SUCCEEDED", "CANCELED", "ABORTED"};
  const auto index = static_cast<std::uint8_t>(status);
  return names[index < names.size() ? index : 0];
}

}  // namespace rozen

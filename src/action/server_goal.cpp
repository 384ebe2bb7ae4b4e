#include "action/goal_table.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {

action::GoalCore::~GoalCore() {
  try {
    if (table->end(goal, GoalStatus::Aborted, std::nullopt))
      warn("aborted the goal {} of {}: its handle was dropped before it ended", to_hex(goal->id),
           table->name);
  } catch (const Error& error) {
    log(LogLevel::Error, error.what());
  }
}

action::GoalCore& RawServerGoal::core() const {
  if (!core_) fail(ErrorCode::Closed, "this goal handle was moved from");
  return *core_;
}

const GoalId& RawServerGoal::id() const { return core().goal->id; }
const Payload& RawServerGoal::goal() const { return core().payload; }
GoalStatus RawServerGoal::status() const { return core().goal->status; }
bool RawServerGoal::wait_for_stop(Duration timeout) const {
  return core().table->wait_for_stop(*core().goal, timeout);
}
void RawServerGoal::execute() { core().table->advance(*core().goal, GoalStatus::Executing); }
void RawServerGoal::publish_feedback(const Payload& feedback) {
  core().table->publish_feedback(*core().goal, feedback);
}

void RawServerGoal::end(GoalStatus status, const std::optional<Payload>& result) {
  // ROS has no move from accepted to an end.
  if (status != GoalStatus::Canceled) execute();
  core().table->end(core().goal, status, result);
}

}  // namespace rozen

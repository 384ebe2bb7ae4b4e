// The roles of peers/common/whole_node_roles.hpp on rozen.

#include <rozen/example_interfaces/action/fibonacci.hpp>
#include <rozen/example_interfaces/srv/add_two_ints.hpp>
#include <rozen/lifecycle_msgs/msg/transition_event.hpp>
#include <rozen/lifecycle_msgs/srv/change_state.hpp>
#include <rozen/lifecycle_msgs/srv/get_available_states.hpp>
#include <rozen/lifecycle_msgs/srv/get_available_transitions.hpp>
#include <rozen/lifecycle_msgs/srv/get_state.hpp>
#include <rozen/rcl_interfaces/msg/log.hpp>
#include <rozen/type_description_interfaces/srv/get_type_description.hpp>

#include "rozen_stack.hpp"
#include "whole_node_roles.hpp"

namespace {

using peers::RozenStack;
using peers::say;
using rozen::example_interfaces::action::Fibonacci;

struct Types {
  using AddTwoInts = rozen::example_interfaces::srv::AddTwoInts;
  using ChangeState = rozen::lifecycle_msgs::srv::ChangeState;
  using GetAvailableStates = rozen::lifecycle_msgs::srv::GetAvailableStates;
  using GetAvailableTransitions = rozen::lifecycle_msgs::srv::GetAvailableTransitions;
  using GetState = rozen::lifecycle_msgs::srv::GetState;
  using GetTypeDescription = rozen::type_description_interfaces::srv::GetTypeDescription;
  using Log = rozen::rcl_interfaces::msg::Log;
  using TransitionEvent = rozen::lifecycle_msgs::msg::TransitionEvent;
};

void advance(rozen::ServerGoal<Fibonacci>& goal) {
  const int order = goal.goal().order;
  const std::vector<std::int32_t> sequence = peers::fibonacci(order);
  if (goal.should_stop()) return goal.canceled({sequence});
  if (order < 0) return goal.abort({sequence});
  if (order > 0) return goal.succeed({sequence});
  goal.publish_feedback({sequence});
}

void fibonacci_server(RozenStack& stack) {
  std::vector<rozen::ServerGoal<Fibonacci>> goals;
  const auto server = stack.node().action_server<Fibonacci>(
      "fibonacci", {.on_goal =
                        [](const Fibonacci::Goal& goal) {
                          return goal.order > peers::highest_order ? rozen::GoalResponse::Reject
                                                                   : rozen::GoalResponse::Execute;
                        },
                    .on_accepted = [&](auto goal) { goals.push_back(std::move(goal)); }});
  const auto timer = stack.node().timer(std::chrono::milliseconds(20), [&] {
    for (auto& goal : goals) {
      if (!has_ended(goal.status())) advance(goal);
    }
  });
  say("ready");
  stack.idle();
}

void fibonacci_client(RozenStack& stack, const peers::Arguments& arguments) {
  auto client = stack.node().action_client<Fibonacci>("fibonacci");
  client.wait_for_server();
  const int order = arguments.integer("order");
  std::vector<std::int32_t> feedback;
  const auto goal = client.send_goal(
      {order}, {.on_feedback = [&](const auto& message) { feedback = message.sequence; }});
  if (!goal.accepted().get()) return say("rejected");
  if (order == 0) {
    stack.spin_until([&] { return !feedback.empty(); });
    say("feedback", feedback);
    say("canceling", goal.cancel().get().canceling.size());
  }
  const auto outcome = goal.result().get();
  say("status", static_cast<int>(outcome.status), "result", outcome.result.sequence);
}

}  // namespace

int main(int argc, char** argv) {
  return peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    const std::string role = arguments.text("role");
    RozenStack stack(arguments, {});
    if (role == "fibonacci_server") return fibonacci_server(stack);
    if (role == "fibonacci_client") return fibonacci_client(stack, arguments);
    peers::play_whole_node_role<Types>(stack, arguments);
  });
}

// The roles of peers/common/whole_node_roles.hpp on rozen.

#include <algorithm>
#include <lyrical/lifecycle_msgs/msg/transition_event.hpp>
#include <rozen/example_interfaces/action/fibonacci.hpp>
#include <rozen/example_interfaces/srv/add_two_ints.hpp>
#include <rozen/lifecycle.hpp>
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

struct LyricalTypes : Types {
  using TransitionEvent = lyrical::lifecycle_msgs::msg::TransitionEvent;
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

void parameter_server(RozenStack& stack) {
  const rozen::Parameters parameters = stack.node().parameters();
  parameters.declare("arm.speed", 1.5, {.description = "In m/s", .double_range = {{0, 10}}});
  parameters.declare("arm.serial", "A7", {.read_only = true});
  parameters.declare("arm.gains", std::vector<std::int64_t>{3, -4});
  const auto validator = parameters.validate([](auto proposed) -> std::optional<std::string> {
    if (std::ranges::count(proposed, rozen::Parameter{"arm.speed", 7.0})) return "resonance";
    return std::nullopt;
  });
  say("ready");
  stack.idle();
}

void parameter_client(RozenStack& stack, const peers::Arguments& arguments) {
  const auto client =
      stack.node().parameter_client(arguments.text("node"), {.discovery_timeout = rozen::forever});
  std::vector<double> speeds;
  const auto events = client.on_change([&](const rozen::ParameterEvent& event) {
    if (const auto* speed = event.find("arm.speed")) speeds.push_back(speed->as<double>());
  });

  std::vector<std::string> names = client.list({"arm"}).names;
  std::ranges::sort(names);
  say("names", names);
  for (const auto type : client.types(names)) say("type", static_cast<int>(type));
  const auto speed = client.describe({"arm.speed"}).at(0);
  const auto range = speed.double_range.value_or(rozen::DoubleRange{});
  say("described", speed.description, "from", range.from, "to", range.to);
  say("read-only", client.describe({"arm.serial"}).at(0).read_only);

  const auto show_values = [&] {
    const auto values = client.get_each(names);
    say("values", values.at(0).as<std::vector<std::int64_t>>(), values.at(1).as<std::string>(),
        values.at(2).as<double>());
  };
  show_values();
  std::vector<bool> accepted;
  for (const auto& result : client.set_each({{"arm.speed", 2.5},
                                             {"arm.speed", 11.0},
                                             {"arm.speed", "fast"},
                                             {"arm.serial", "B8"},
                                             {"arm.absent", true}}))
    accepted.push_back(result.successful);
  say("set", accepted);
  const rozen::Parameter gains{"arm.gains", std::vector<std::int64_t>{9}};
  try {
    client.set_atomically({gains, {"arm.speed", 7.0}});
  } catch (const rozen::Error& error) {
    say("refused for resonance", std::string_view(error.what()).ends_with("resonance"));
  }
  show_values();
  client.set_atomically({gains, {"arm.speed", 4.0}});
  show_values();
  stack.spin_until([&] { return speeds.size() >= 2; });
  say("events", speeds);
}

void managed() {
  using enum rozen::TransitionResult;
  rozen::Context context;
  rozen::Node node = context.node("managed");
  bool tried = false;
  const rozen::Lifecycle lifecycle(
      node, {.on_activate = [&](auto) { return std::exchange(tried, true) ? Success : Failure; },
             .on_deactivate = [](auto) { return Error; }});
  say("ready");
  context.spin_until_signal();
}

/// The changes of `manage`, through rozen's own client.
void lifecycle_client(RozenStack& stack) {
  const rozen::LifecycleClient client(stack.node(), "managed",
                                      {.discovery_timeout = rozen::forever});
  for (const std::string id : {"1", "3", "3", "4", "5"}) {
    const bool success = client.change(id);
    say("change", id, success ? "succeeded:" : "failed:", client.state().label);
  }
}

}  // namespace

int main(int argc, char** argv) {
  return peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    const std::string role = arguments.text("role");
    if (role == "managed") return managed();
    RozenStack stack(arguments, {});
    if (role == "lifecycle_client") return lifecycle_client(stack);
    if (role == "fibonacci_server") return fibonacci_server(stack);
    if (role == "fibonacci_client") return fibonacci_client(stack, arguments);
    if (role == "parameter_server") return parameter_server(stack);
    if (role == "parameter_client") return parameter_client(stack, arguments);
    if (role == "manage" && stack.distro() == rozen::Distro::Lyrical)
      return peers::manage<LyricalTypes>(stack);
    peers::play_whole_node_role<Types>(stack, arguments);
  });
}

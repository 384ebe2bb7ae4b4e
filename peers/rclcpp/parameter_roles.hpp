#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "rclcpp_stack.hpp"
#include "whole_node_roles.hpp"

namespace peers {

inline void parameter_server(RclcppStack& stack) {
  rclcpp::Node& node = *stack.node();
  rcl_interfaces::msg::ParameterDescriptor speed;
  speed.description = "In m/s";
  speed.floating_point_range.resize(1);
  speed.floating_point_range[0].to_value = 10;
  node.declare_parameter("arm.speed", 1.5, speed);
  rcl_interfaces::msg::ParameterDescriptor serial;
  serial.read_only = true;
  node.declare_parameter("arm.serial", "A7", serial);
  node.declare_parameter("arm.gains", std::vector<std::int64_t>{3, -4});
  const auto validator = node.add_on_set_parameters_callback([](const auto& parameters) {
    rcl_interfaces::msg::SetParametersResult result;
    result.successful = std::ranges::none_of(parameters, [](const rclcpp::Parameter& parameter) {
      return parameter.get_name() == "arm.speed" && parameter.as_double() == 7;
    });
    if (!result.successful) result.reason = "resonance";
    return result;
  });
  say("ready");
  stack.idle();
}

inline void parameter_client(RclcppStack& stack, const Arguments& arguments) {
  const std::string target = arguments.text("node");
  std::vector<double> speeds;
  const auto events = stack.subscribe<rcl_interfaces::msg::ParameterEvent>(
      "/parameter_events", Delivery::KeepAll, [&](const auto& event) {
        for (const auto& changed : event.changed_parameters) {
          if (event.node == target && changed.name == "arm.speed")
            speeds.push_back(changed.value.double_value);
        }
      });
  // Its own node, since the blocking client spins the one that it is given.
  const auto asker = std::make_shared<rclcpp::Node>("asker");
  rclcpp::SyncParametersClient client(asker, target);
  client.wait_for_service();

  std::vector<std::string> names = client.list_parameters({"arm"}, 0).names;
  std::ranges::sort(names);
  say("names", names);
  for (const auto type : client.get_parameter_types(names)) say("type", static_cast<int>(type));
  const auto speed = client.describe_parameters({"arm.speed"}).at(0);
  const auto& range = speed.floating_point_range.at(0);
  say("described", speed.description, "from", range.from_value, "to", range.to_value);
  say("read-only", client.describe_parameters({"arm.serial"}).at(0).read_only);

  const auto show_values = [&] {
    const auto values = client.get_parameters(names);
    say("values", values.at(0).as_integer_array(), values.at(1).as_string(),
        values.at(2).as_double());
  };
  show_values();
  std::vector<int> accepted;
  for (const auto& result : client.set_parameters({{"arm.speed", 2.5},
                                                   {"arm.speed", 11.0},
                                                   {"arm.speed", "fast"},
                                                   {"arm.serial", "B8"},
                                                   {"arm.absent", true}}))
    accepted.push_back(result.successful);
  say("set", accepted);
  const rclcpp::Parameter gains("arm.gains", std::vector<std::int64_t>{9});
  const auto refusal = client.set_parameters_atomically({gains, {"arm.speed", 7.0}});
  say("refused for resonance", !refusal.successful && refusal.reason.ends_with("resonance"));
  show_values();
  client.set_parameters_atomically({gains, {"arm.speed", 4.0}});
  show_values();
  stack.spin_until([&] { return speeds.size() >= 2; });
  say("events", speeds);
}

}  // namespace peers

// The node of tests/vectors/parameters.jsonl, with a topic and a service for arguments to act on.

#include <iostream>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/string.hpp>
#include <rozen/std_srvs/srv/empty.hpp>

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("param_node");
  const rozen::Parameters parameters = node.parameters();
  // rclcpp has these of its own accord.
  const std::string qos = "qos_overrides./parameter_events.publisher.";
  parameters.declare(qos + "durability", "volatile");
  parameters.declare(qos + "history", "keep_last");
  parameters.declare(qos + "depth", 1000);
  parameters.declare(qos + "reliability", "reliable");

  parameters.declare("flag", true);
  parameters.declare("label", "robot");
  parameters.declare("gain", 0.5);
  parameters.declare("wheels", 4, {.description = "wheel count", .integer_range = {{0, 10, 2}}});
  parameters.declare("serial", "A-17", {.read_only = true});
  parameters.declare("arrays.bytes", std::vector<std::uint8_t>{1, 2, 255});
  parameters.declare("arrays.bools", std::vector{true, false});
  parameters.declare("arrays.ints", std::vector<std::int64_t>{-1, 0, 1});
  parameters.declare("arrays.doubles", std::vector{1.5, -2.25});
  parameters.declare("arrays.deep.strings", std::vector<std::string>{"a", "", "ccc"});

  using rozen::std_srvs::srv::Empty;
  const auto out = node.publisher<rozen::std_msgs::msg::String>("out");
  const auto report = node.service<Empty>("report", [&](const Empty::Request&) {
    node.logger().debug("in detail");
    node.logger().info("the time is ", node.now().time_since_epoch().count());
    return Empty::Response{};
  });

  std::cout << "ready";
  for (const std::string& word : rozen::remaining_arguments(argc, argv)) std::cout << ' ' << word;
  std::cout << '\n' << std::flush;
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

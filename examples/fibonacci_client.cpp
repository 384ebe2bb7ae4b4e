// Sends /fibonacci a goal, as the action client of ROS's tutorials does. Ctrl-C cancels it.

#include <iostream>
#include <rozen/example_interfaces/action/fibonacci.hpp>
#include <rozen/rozen.hpp>

using rozen::example_interfaces::action::Fibonacci;

namespace {

std::string text_of(const std::vector<std::int32_t>& numbers) {
  std::string text;
  for (const std::int32_t number : numbers) text += " " + std::to_string(number);
  return text;
}

}  // namespace

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("fibonacci_action_client");
  auto client = node.action_client<Fibonacci>("fibonacci");
  while (!client.wait_for_server(std::chrono::seconds(1)))
    node.logger().info("Waiting for the server");

  const auto goal =
      client.send_goal({.order = 10}, {.on_feedback = [&](const Fibonacci::Feedback& feedback) {
                         node.logger().info("Feedback:", text_of(feedback.sequence));
                       }});
  const auto result = goal.result();
  result.then([&](const auto&) { context.stop(); });
  context.spin_until_signal();
  if (!result.ready()) goal.cancel().wait();
  const auto [status, numbers] = result.get();
  node.logger().info(to_string(status), ":", text_of(numbers.sequence));
} catch (const rozen::Error& error) {
  std::cerr << "fibonacci_client: " << error.what() << '\n';
  return 1;
}

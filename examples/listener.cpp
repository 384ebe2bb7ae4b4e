// Logs what it hears on /chatter, as the listener of demo_nodes_cpp does.

#include <iostream>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/string.hpp>

using rozen::std_msgs::msg::String;

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("listener");
  auto chatter = node.subscribe<String>("chatter", [&](const String& message) {
    node.logger().info("I heard: [", message.data, "]");
  });
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "listener: " << error.what() << '\n';
  return 1;
}

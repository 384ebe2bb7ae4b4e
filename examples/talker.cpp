// Publishes "Hello World: N" on /chatter each second, as the talker of demo_nodes_cpp does.

#include <iostream>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/string.hpp>

using rozen::std_msgs::msg::String;

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("talker");
  auto chatter = node.publisher<String>("chatter", {.qos = rozen::Qos::keep_last(7)});
  auto timer = node.timer(std::chrono::seconds(1), [&, count = 0]() mutable {
    const String message{"Hello World: " + std::to_string(++count)};
    node.logger().info("Publishing: '", message.data, "'");
    chatter.publish(message);
  });
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "talker: " << error.what() << '\n';
  return 1;
}

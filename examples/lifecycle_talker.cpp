// A managed talker, as in ROS's lifecycle demo: it is heard on /lifecycle_chatter while it is
// active.

#include <iostream>
#include <rozen/lifecycle.hpp>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/string.hpp>

using rozen::std_msgs::msg::String;

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("lc_talker");
  rozen::Lifecycle lifecycle;
  rozen::Publisher<String> chatter;
  rozen::Timer timer;

  const auto configure = [&](rozen::LifecycleState) {
    chatter = node.publisher<String>("lifecycle_chatter", lifecycle.gated());
    timer = node.timer(std::chrono::seconds(1), [&, count = 0]() mutable {
      chatter.publish({"Lifecycle HelloWorld #" + std::to_string(++count)});
    });
    return rozen::TransitionResult::Success;
  };
  const auto release = [&](rozen::LifecycleState) {
    timer.close();
    chatter.close();
    return rozen::TransitionResult::Success;
  };
  lifecycle = {node, {.on_configure = configure, .on_cleanup = release, .on_shutdown = release}};
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "lifecycle_talker: " << error.what() << '\n';
  return 1;
}

// Leaves the process in the way that its argument names, with a node and its endpoints still open.
// With a second argument it first waits for a subscriber.

#include <cstdlib>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/string.hpp>
#include <string_view>

using rozen::std_msgs::msg::String;

namespace {

struct Program {
  rozen::Context context;
  rozen::Node node = context.node("leaver");
  rozen::Publisher<String> latched = node.publisher<String>("a", {.qos = rozen::Qos::latched()});
  rozen::Publisher<String> lossless = node.publisher<String>("b", {.qos = rozen::Qos::keep_all()});
  rozen::Subscription<String> in = node.subscribe<String>("a", {.qos = rozen::Qos::latched()});

  rozen::Publisher<String> last = node.publisher<String>("last");

  ~Program() {
    for (int i = 0; i < 100; ++i) last.publish({"stop"});
  }

  void talk(bool is_heard) {
    if (is_heard) last.wait_for_subscribers();
    latched.publish({"bye"});
    lossless.publish({"bye"});
  }
};

}  // namespace

int main(int argc, char** argv) {
  const std::string_view how = argv[1];
  if (how == "static") {
    static Program program;
    program.talk(argc > 2);
    return 0;
  }
  Program program;
  program.talk(argc > 2);
  if (how == "exit") std::exit(0);
}

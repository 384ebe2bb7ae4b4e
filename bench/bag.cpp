// The C++ side of the row `bag`.
//
//     role=read path=PATH                        prints the messages, and nanoseconds for them all
//     role=publish bytes=N rate=N seconds=S      prints how many images it sent, and in how long

#include "rozen/bag.hpp"

#include <thread>
#include <tuple>

#include "operation.hpp"
#include "rozen/context.hpp"
#include "rozen/nav_msgs/msg/odometry.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/imu.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/sensor_msgs/msg/laser_scan.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"

namespace {

using namespace rozen::sensor_msgs::msg;

template <class T>
bool decode_into(const rozen::BagMessage& recorded, T& message) {
  if (recorded.topic->type != rozen::Message<T>::name) return false;
  recorded.decode(message);
  bench::escape(message);
  return true;
}

void read(const peers::Arguments& arguments) {
  std::tuple<Imu, JointState, LaserScan, Image, rozen::nav_msgs::msg::Odometry,
             rozen::tf2_msgs::msg::TFMessage>
      messages;
  const auto start = peers::Clock::now();
  std::size_t count = 0;
  for (const rozen::BagMessage& recorded : rozen::BagReader(arguments.text("path")).messages())
    count +=
        std::apply([&](auto&... each) { return (decode_into(recorded, each) || ...); }, messages);
  std::printf("%zu %f\n", count, peers::nanoseconds_since(start));
}

void publish(const peers::Arguments& arguments) {
  rozen::Context context{rozen::Options{}};
  auto node = context.node("camera");
  auto publisher = node.publisher<Image>("image");
  Image image;
  image.data.resize(static_cast<std::size_t>(arguments.integer("bytes")));
  if (!publisher.wait_for_subscribers(1, std::chrono::seconds(10)))
    throw std::runtime_error("nothing subscribes");

  const double rate = arguments.real("rate");
  const auto count = static_cast<std::size_t>(rate * arguments.real("seconds"));
  const auto start = peers::Clock::now();
  for (std::size_t sent = 0; sent < count; ++sent) {
    std::this_thread::sleep_until(start +
                                  std::chrono::duration<double>(static_cast<double>(sent) / rate));
    publisher.publish(image);
  }
  const double taken = peers::nanoseconds_since(start);
  context.wait_for_graph(std::chrono::seconds(5));
  std::printf("%zu %f\n", count, taken);
}

}  // namespace

int main(int argc, char** argv) {
  return peers::run_program(argc, argv, [](const peers::Arguments& arguments) {
    const std::string role = arguments.text("role");
    if (role == "read") return read(arguments);
    if (role == "publish") return publish(arguments);
    arguments.refuse("role");
  });
}

#include "demo_robot.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rozen/geometry_msgs/msg/pose_stamped.hpp"

#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/sensor_msgs/msg/laser_scan.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;
using Stamp = builtin_interfaces::msg::Time;
using std::numbers::pi;

constexpr double half_room = 3.0;    // m
constexpr double path_radius = 1.5;  // m
constexpr double turn_rate = 0.3;    // rad/s

/// Where the robot is `seconds` after its start.
struct Moment {
  Moment(double elapsed, Stamp time)
      : seconds(elapsed),
        stamp(time),
        x(path_radius * std::cos(turn_rate * elapsed)),
        y(path_radius * std::sin(turn_rate * elapsed)),
        heading(turn_rate * elapsed + pi / 2) {}

  double distance_to_wall(double bearing) const {
    const auto along = [](double position, double direction) {
      return (std::copysign(half_room, direction) - position) / direction;
    };
    return std::min(along(x, std::cos(heading + bearing)), along(y, std::sin(heading + bearing)));
  }

  double seconds;
  Stamp stamp;
  double x, y, heading;
};

sensor_msgs::msg::JointState joint_state(const Moment& now) {
  const double t = now.seconds;
  return {.header = {now.stamp, "base"},
          .name = {"shoulder", "elbow"},
          .position = {0.8 * std::sin(t), 0.5 * std::sin(2 * t)},
          .velocity = {0.8 * std::cos(t), std::cos(2 * t)}};
}

geometry_msgs::msg::PoseStamped pose(const Moment& now) {
  return {.header = {now.stamp, "map"},
          .pose = {.position = {now.x, now.y, 0},
                   .orientation = {0, 0, std::sin(now.heading / 2), std::cos(now.heading / 2)}}};
}

sensor_msgs::msg::LaserScan scan(const Moment& now) {
  constexpr int beams = 360;
  constexpr double step = 2 * pi / beams;
  sensor_msgs::msg::LaserScan message{.header = {now.stamp, "laser"},
                                      .angle_min = static_cast<float>(-pi),
                                      .angle_max = static_cast<float>(pi - step),
                                      .angle_increment = static_cast<float>(step),
                                      .scan_time = 0.2F,
                                      .range_min = 0.125F,
                                      .range_max = 10};
  for (int beam = 0; beam < beams; ++beam) {
    message.ranges.push_back(static_cast<float>(now.distance_to_wall(beam * step - pi)));
  }
  return message;
}

/// Walls one metre high, which get darker with distance, between a ceiling and a floor.
sensor_msgs::msg::Image image(const Moment& now) {
  constexpr int width = 160;
  constexpr int height = 120;
  constexpr double focal_length = 120;  // pixels
  using Colour = std::array<std::uint8_t, 3>;
  sensor_msgs::msg::Image message{.header = {now.stamp, "camera"},
                                  .height = height,
                                  .width = width,
                                  .encoding = "rgb8",
                                  .step = 3 * width};
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const double bearing = std::atan((width / 2.0 - column) / focal_length);
      const double depth = now.distance_to_wall(bearing) * std::cos(bearing);
      const auto light = static_cast<std::uint8_t>(255 / (1 + depth / 3));
      const bool is_wall = std::abs(row - height / 2.0) < focal_length / 2 / depth;
      const Colour colour = is_wall ? Colour{light, static_cast<std::uint8_t>(light / 2), 40}
                            : row < height / 2 ? Colour{190, 215, 240}
                                               : Colour{90, 90, 90};
      message.data.insert(message.data.end(), colour.begin(), colour.end());
    }
  }
  return message;
}

}  // namespace

template <class Make>
void DemoRobot::publish_every(Duration period, std::string_view topic, const Qos& qos, Make make) {
  using Message = std::invoke_result_t<Make, Moment>;
  auto publisher =
      std::make_shared<Publisher<Message>>(node_.publisher<Message>(topic, {.qos = qos}));
  timers_.push_back(node_.timer(period, [this, publisher, make] {
    publisher->publish(
        make(Moment(to_seconds(SteadyClock::now() - start_), to_stamp<Stamp>(node_.now()))));
  }));
}

DemoRobot::DemoRobot(Context& context)
    : node_(context.node("demo_robot", {.console_logs = false, .logger_services = true})),
      start_(SteadyClock::now()) {
  publish_every(50ms, topics[0], {}, joint_state);
  publish_every(100ms, topics[1], {}, pose);
  publish_every(200ms, topics[2], Qos::sensor_data(), scan);
  publish_every(250ms, topics[3], Qos::sensor_data(), image);
  timers_.push_back(node_.timer(1s, [this] {
    const Moment now(to_seconds(SteadyClock::now() - start_), {});
    node_.logger().info(formatted("driven {:.1f} m; the wall ahead is {:.1f} m away",
                                  path_radius * turn_rate * now.seconds, now.distance_to_wall(0)));
  }));
}

}  // namespace rozen::cli

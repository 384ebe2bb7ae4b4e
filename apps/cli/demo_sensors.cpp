#include "demo_sensors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "rozen/transform.hpp"

namespace rozen::cli::demo {
namespace {

using std::numbers::pi;

constexpr double half_room = 3.0;    // m
constexpr double path_radius = 1.5;  // m

}  // namespace

Moment::Moment(double elapsed, double driven, builtin_interfaces::msg::Time time)
    : seconds(elapsed),
      stamp(time),
      x(path_radius * std::cos(driven / path_radius)),
      y(path_radius * std::sin(driven / path_radius)),
      heading(driven / path_radius + pi / 2) {}

double Moment::distance_to_wall(double bearing) const {
  const auto along = [](double position, double direction) {
    return (std::copysign(half_room, direction) - position) / direction;
  };
  return std::min(along(x, std::cos(heading + bearing)), along(y, std::sin(heading + bearing)));
}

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

std::vector<geometry_msgs::msg::TransformStamped> moving_frames(const Moment& now) {
  const std::vector<double> joints = joint_state(now).position;
  return {{{now.stamp, "map"}, "base", {{now.x, now.y, 0}, tf::from_rpy({.yaw = now.heading})}},
          {{now.stamp, "base"}, "upper_arm", {{-0.1, 0, 0.3}, tf::from_rpy({.pitch = joints[0]})}},
          {{now.stamp, "upper_arm"}, "forearm", {{0, 0, 0.4}, tf::from_rpy({.pitch = joints[1]})}}};
}

std::vector<geometry_msgs::msg::TransformStamped> fixed_frames(const Moment& now) {
  // An image's z points ahead, and its x to the right.
  const tf::Quaternion optical = tf::from_rpy({.roll = -pi / 2, .yaw = -pi / 2});
  return {{{now.stamp, "base"}, "laser", {{0, 0, 0.2}}},
          {{now.stamp, "base"}, "camera", {{0, 0, 0.5}, optical}}};
}

}  // namespace rozen::cli::demo

#pragma once

#include "rozen/geometry_msgs/msg/pose_stamped.hpp"
#include "rozen/geometry_msgs/msg/transform_stamped.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/sensor_msgs/msg/laser_scan.hpp"

// What the demo robot senses, as it circles in a square room and waves a two-joint arm.

namespace rozen::cli::demo {

struct Moment {
  /// `driven` is in metres along its circle.
  Moment(double elapsed, double driven, builtin_interfaces::msg::Time time);

  double distance_to_wall(double bearing) const;

  double seconds;
  builtin_interfaces::msg::Time stamp;
  double x, y, heading;
};

sensor_msgs::msg::JointState joint_state(const Moment& now);
geometry_msgs::msg::PoseStamped pose(const Moment& now);
sensor_msgs::msg::LaserScan scan(const Moment& now);
sensor_msgs::msg::Image image(const Moment& now);

/// Its place in the room and its arm's joints; and where its sensors are mounted.
std::vector<geometry_msgs::msg::TransformStamped> moving_frames(const Moment& now);
std::vector<geometry_msgs::msg::TransformStamped> fixed_frames(const Moment& now);

}  // namespace rozen::cli::demo

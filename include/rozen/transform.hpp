#pragma once

// Arithmetic on rigid transforms. Every rotation is taken to be a unit quaternion.

#include <array>
#include <span>

#include "rozen/geometry_msgs/msg/pose.hpp"
#include "rozen/geometry_msgs/msg/transform.hpp"

namespace rozen::tf {

using geometry_msgs::msg::Point;
using geometry_msgs::msg::Pose;
using geometry_msgs::msg::Quaternion;
using geometry_msgs::msg::Transform;
using geometry_msgs::msg::Vector3;

/// Radians about the fixed axes x, y and z, in that order, as in a URDF.
struct RollPitchYaw {
  double roll = 0;
  double pitch = 0;
  double yaw = 0;
};

Quaternion from_rpy(const RollPitchYaw& angles);
/// Where the pitch is a right angle, the roll is 0.
RollPitchYaw to_rpy(const Quaternion& rotation);

/// A vector is a direction: it is turned, and not moved.
constexpr Vector3 apply(const Transform& transform, const Vector3& v) {
  const auto& [x, y, z, w] = transform.rotation;
  const Vector3 u{2 * (y * v.z - z * v.y), 2 * (z * v.x - x * v.z), 2 * (x * v.y - y * v.x)};
  return {v.x + w * u.x + (y * u.z - z * u.y), v.y + w * u.y + (z * u.x - x * u.z),
          v.z + w * u.z + (x * u.y - y * u.x)};
}

constexpr Point apply(const Transform& transform, const Point& point) {
  const Vector3 turned = apply(transform, Vector3{point.x, point.y, point.z});
  const Vector3& shift = transform.translation;
  return {turned.x + shift.x, turned.y + shift.y, turned.z + shift.z};
}

constexpr Quaternion apply(const Transform& transform, const Quaternion& q) {
  const auto& [x, y, z, w] = transform.rotation;
  return {w * q.x + x * q.w + (y * q.z - z * q.y), w * q.y + y * q.w + (z * q.x - x * q.z),
          w * q.z + z * q.w + (x * q.y - y * q.x), w * q.w - x * q.x - (y * q.y + z * q.z)};
}

constexpr Pose apply(const Transform& transform, const Pose& pose) {
  return {apply(transform, pose.position), apply(transform, pose.orientation)};
}

/// The transform that does `inner`, and then `outer`.
constexpr Transform apply(const Transform& outer, const Transform& inner) {
  const auto& [x, y, z] = inner.translation;
  const Point origin = apply(outer, Point{x, y, z});
  return {{origin.x, origin.y, origin.z}, apply(outer, inner.rotation)};
}

constexpr Transform inverse(const Transform& transform) {
  const auto& [x, y, z, w] = transform.rotation;
  const Vector3& shift = transform.translation;
  const Transform back{.rotation = {-x, -y, -z, w}};
  return {apply(back, Vector3{-shift.x, -shift.y, -shift.z}), back.rotation};
}

/// In a straight line and by the shorter turn, at even speed. `share` runs from 0 to 1.
Transform interpolate(const Transform& from, const Transform& to, double share);

/// Moves many points, each of x, y and z, in place.
void move_points(const Transform& transform, std::span<std::array<float, 3>> points);
void move_points(const Transform& transform, std::span<std::array<double, 3>> points);

}  // namespace rozen::tf

#include "rozen/transform.hpp"

#include <cmath>

#include "tf/interpolation.hpp"
#include "tf/rules.hpp"

namespace rozen::tf {
namespace {

template <class Number>
void move_all(const Transform& transform, std::span<std::array<Number, 3>> points) {
  // The columns of the rotation's matrix, which takes half the work for each point.
  const Vector3 i = apply(transform, Vector3{1, 0, 0});
  const Vector3 j = apply(transform, Vector3{0, 1, 0});
  const Vector3 k = apply(transform, Vector3{0, 0, 1});
  const Vector3 shift = transform.translation;
  for (auto& point : points) {
    const auto [x, y, z] = point;
    point = {static_cast<Number>(i.x * x + j.x * y + k.x * z + shift.x),
             static_cast<Number>(i.y * x + j.y * y + k.y * z + shift.y),
             static_cast<Number>(i.z * x + j.z * y + k.z * z + shift.z)};
  }
}

}  // namespace

Quaternion from_rpy(const RollPitchYaw& angles) {
  const auto& [roll, pitch, yaw] = angles;
  const Transform about_y{.rotation = {0, std::sin(pitch / 2), 0, std::cos(pitch / 2)}};
  const Transform about_z{.rotation = {0, 0, std::sin(yaw / 2), std::cos(yaw / 2)}};
  return apply(about_z, apply(about_y, Quaternion{std::sin(roll / 2), 0, 0, std::cos(roll / 2)}));
}

RollPitchYaw to_rpy(const Quaternion& rotation) {
  const Transform turn = normalised({.rotation = rotation});
  const Vector3 forward = apply(turn, Vector3{1, 0, 0});
  const Vector3 left = apply(turn, Vector3{0, 1, 0});
  const Vector3 up = apply(turn, Vector3{0, 0, 1});
  const double level = std::hypot(forward.x, forward.y);
  const double pitch = std::atan2(0 - forward.z, level);
  if (level < 1e-8) return {0, pitch, std::atan2(0 - left.x, left.y)};
  return {std::atan2(left.z, up.z), pitch, std::atan2(forward.y, forward.x)};
}

Transform interpolate(const Transform& from, const Transform& to, double share) {
  return between(from, to, share);
}

void move_points(const Transform& transform, std::span<std::array<float, 3>> points) {
  move_all(normalised(transform), points);
}
void move_points(const Transform& transform, std::span<std::array<double, 3>> points) {
  move_all(normalised(transform), points);
}

}  // namespace rozen::tf

#include "tf/rules.hpp"

#include <algorithm>
#include <cmath>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::tf {
namespace {

/// Of the square of a quaternion's length. Kilted's tf2 has 0.01, but Jazzy's takes any, so robots
/// send such as (0, 0, 0.7, 0.7).
constexpr double rotation_tolerance = 0.05;

double square_of(const Quaternion& q) { return q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w; }

}  // namespace

std::string quoted_name(std::string_view name) {
  return formatted("'{}{}'", printable(valid_utf8(name.substr(0, longest_name))),
                   name.size() > longest_name ? "..." : "");
}

std::string link_name(std::string_view parent, std::string_view child) {
  return quoted_name(parent) + " -> " + quoted_name(child);
}

std::string seconds_text(Duration duration) {
  const std::int64_t count = std::abs(duration.count());
  std::string text = formatted("{}{}.{:09}", duration.count() < 0 ? "-" : "",
                               count / std::nano::den, count % std::nano::den);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string flaw_of(const TransformStamped& transform) {
  const std::string_view parent = plain_name(transform.header.frame_id);
  const std::string_view child = plain_name(transform.child_frame_id);
  if (child.empty()) return "its child_frame_id is empty";
  if (parent.empty()) return "its header.frame_id is empty";
  if (std::max(parent.size(), child.size()) > longest_name)
    return formatted("a frame's name is longer than {} bytes", longest_name);
  if (child == parent) return "a frame cannot be its own parent";

  const auto& [x, y, z] = transform.transform.translation;
  if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z))
    return formatted("its translation ({}, {}, {}) is not finite", x, y, z);
  const Quaternion& q = transform.transform.rotation;
  if (std::abs(square_of(q) - 1) < rotation_tolerance) return "";
  return formatted("its rotation ({}, {}, {}, {}) is not a unit quaternion", q.x, q.y, q.z, q.w);
}

void refuse(ErrorCode code, const TransformStamped& transform, std::string_view reason) {
  fail(code, "refused the transform {}: {}",
       link_name(transform.header.frame_id, transform.child_frame_id), reason);
}

Transform normalised(const Transform& transform) {
  const auto& [x, y, z, w] = transform.rotation;
  const double square = square_of(transform.rotation);
  // What is as near as a double gets keeps its digits, and zero has no direction to keep.
  if (std::abs(square - 1) < 1e-15 || square == 0) return transform;
  const double scale = 1 / std::sqrt(square);
  return {transform.translation, {x * scale, y * scale, z * scale, w * scale}};
}

}  // namespace rozen::tf

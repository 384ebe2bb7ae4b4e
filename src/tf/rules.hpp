#pragma once

#include "rozen/tf.hpp"

// What makes a frame's name and a transform well-formed.

namespace rozen::tf {

inline constexpr std::size_t longest_name = 255;

/// ROS 1 wrote a slash before a frame's name.
constexpr std::string_view plain_name(std::string_view name) {
  return name.substr(name.starts_with('/') ? 1 : 0);
}

/// A name for a message: in quotes, and safe for a terminal.
std::string quoted_name(std::string_view name);
/// Such as `'odom' -> 'base'`.
std::string link_name(std::string_view parent, std::string_view child);
/// In seconds, with every digit that counts.
std::string seconds_text(Duration duration);

/// Why a transform is malformed; empty if it is not.
std::string flaw_of(const TransformStamped& transform);
/// Throws the error for a transform that is not taken.
[[noreturn]] void refuse(ErrorCode code, const TransformStamped& transform,
                         std::string_view reason);

/// With a rotation of unit length. One that was rounded would otherwise stretch what it turns.
Transform normalised(const Transform& transform);

}  // namespace rozen::tf

#pragma once

#include <gtest/gtest.h>

#include "errors.hpp"
#include "rozen/tf.hpp"

namespace rozen::tf {

using namespace std::chrono_literals;

/// A link that only shifts along x.
inline TransformStamped link(std::string parent, std::string child, Duration stamp = {},
                             double x = 0) {
  return {{to_stamp<builtin_interfaces::msg::Time>(Time(stamp)), std::move(parent)},
          std::move(child),
          {{x, 0, 0}}};
}

inline double x_of(const TransformStamped& stamped) { return stamped.transform.translation.x; }
inline Duration stamp_of(const TransformStamped& stamped) {
  return from_stamp(stamped.header.stamp).time_since_epoch();
}

}  // namespace rozen::tf

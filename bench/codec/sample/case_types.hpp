#pragma once

// The harness writes a header like this one with the types of all its cases. This one lets the main
// build compile and lint the programs.

#include <tuple>

#include "rozen/sensor_msgs/msg/point_cloud2.hpp"

using CaseTypes = std::tuple<rozen::sensor_msgs::msg::PointCloud2>;

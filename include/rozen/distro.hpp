#pragma once

#include <string_view>

namespace rozen {

enum class Distro { Humble, Jazzy, Kilted, Lyrical };

/// The lower-case name, as in `ROS_DISTRO`.
std::string_view to_string(Distro distro);

/// Throws `InvalidArgument` for any other name than the four.
Distro parse_distro(std::string_view name);

}  // namespace rozen

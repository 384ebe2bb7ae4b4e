#pragma once

#include <string>

#include "rozen/registry.hpp"

namespace rozen {

enum class Comments { None, Outermost, All };

/// What `ros2 interface show` prints: the definition, with that of each nested type indented under
/// its field.
std::string outline(const Registry& registry, const Type& type, Comments comments);

}  // namespace rozen

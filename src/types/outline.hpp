#pragma once

#include <string>
#include <vector>

#include "rozen/registry.hpp"

namespace rozen {

/// What a file states: a message, a request and a response, or a goal, a result and a feedback.
std::vector<TypePtr> parts_in_file(const TypePtr& type);

enum class Comments { None, Outermost, All };

/// What `ros2 interface show` prints: the definition, with that of each nested type indented under
/// its field.
std::string outline(const Registry& registry, const TypePtr& type, Comments comments);

}  // namespace rozen

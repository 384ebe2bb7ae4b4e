#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rozen/type.hpp"

namespace rozen::codegen {

/// What one generated file holds, in any language: a message, a service or an action.
struct Unit {
  /// Each after those that it nests, so the interface's own type is the last.
  std::vector<TypePtr> types;
  /// The other interfaces whose types these name, sorted.
  std::vector<std::string> dependencies;
};

Unit unit_of(const TypePtr& interface);

/// For `Fibonacci`, `Goal` and so on; for a service, `Request`, `Response` and `Event`.
std::vector<std::pair<std::string, TypePtr>> parts_nested_in(const Type& type);

/// As ROS names its files: `multi_dof_joint_state`, `point_cloud2`, `pose2_d`.
std::string snake_case(std::string_view name);

/// Whether the library comes with code for the very same type, constants and defaults included.
bool is_built_in(const Type& type);

}  // namespace rozen::codegen

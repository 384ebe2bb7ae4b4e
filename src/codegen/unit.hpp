#pragma once

#include <map>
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

inline bool is_number(Kind kind) { return width_of(kind) != 0 && kind != Kind::Bool; }

/// `uint8`, `float64`, `bool` and so on, for a kind that is no string.
std::string number_name(Kind kind);

/// W for what is nothing but numbers of W bytes each, and so lies in memory as on the wire; else 0.
class PlainWidths {
 public:
  std::size_t of(const Type& type);
  std::size_t of_element(const Field& field);

 private:
  std::map<const Type*, std::size_t> known_;
};

/// Each line is empty or starts with one space, and has nothing that could end or disguise it.
std::vector<std::string> comment_lines(std::string_view comment);

/// As ROS names its files: `multi_dof_joint_state`, `point_cloud2`, `pose2_d`.
std::string snake_case(std::string_view name);

/// Whether the library comes with code for the very same type, constants and defaults included.
bool is_built_in(const Type& type);

}  // namespace rozen::codegen

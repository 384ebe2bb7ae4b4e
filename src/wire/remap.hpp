#pragma once

#include <span>
#include <string>
#include <string_view>

#include "rozen/arguments.hpp"
#include "wire/names.hpp"

// How ROS arguments choose nodes and change names. Bad input throws `InvalidArgument`.

namespace rozen::wire {

RemapRule parse_remap_rule(std::string_view text);

struct NodeName {
  std::string ns;
  std::string name;
};

/// Checks the node's name and namespace, and applies `__node` and then `__ns`.
NodeName remap_node(std::span<const RemapRule> rules, std::string_view ns, std::string_view name);

/// Expands `name`, and applies the first rule that matches. An action counts as a topic.
std::string resolve_name(std::span<const RemapRule> rules, NameKind kind, std::string_view name,
                         std::string_view ns, std::string_view node);

/// A pattern is a node's full name, with or without its first slash, in which `*` stands for one
/// part and `**` for any number.
void check_node_pattern(std::string_view pattern);
bool matches_node(std::string_view pattern, std::string_view full_name);

}  // namespace rozen::wire

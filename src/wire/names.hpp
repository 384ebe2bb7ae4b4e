#pragma once

#include <string>
#include <string_view>

// ROS's rules for names. Each function throws `InvalidArgument` with the rule that was broken.

namespace rozen::wire {

/// Remap rules tell these apart.
enum class NameKind { Topic, Service, Action };

void check_node_name(std::string_view name);

/// With a leading slash.
std::string normalize_namespace(std::string_view ns);

/// The fully qualified form of a topic or service name, as seen from a node.
std::string expand_name(std::string_view name, std::string_view ns, std::string_view node);

/// Whether tools leave the name out unless asked: one of its parts starts with an underscore.
bool is_hidden(std::string_view name);

}  // namespace rozen::wire

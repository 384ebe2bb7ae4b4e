#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "access/traffic.hpp"

namespace rozen::access {

using Names = std::set<std::string>;

/// What some of a router's links may do. Names are fully qualified, and may hold `*` and `**`.
struct Role {
  // Who has it: a link that fits both lists, of which an empty one fits any.
  Names certificates{};
  Names interfaces{};

  Names publish{}, subscribe{}, serve{}, call{};
  Names serve_actions{}, call_actions{};
  /// Nodes that may have the topics and services that any node has.
  Names nodes{};
  /// Names with which it may do anything.
  Names all{};

  bool is_for_anyone() const { return certificates.empty() && interfaces.empty(); }
  /// What the lists come to.
  Names names_for(Activity activity) const;
};

struct Policy {
  std::optional<std::uint32_t> domain{};
  std::map<std::string, Role> roles{};
};

/// The name as a policy keeps it. Throws `InvalidArgument`.
std::string normalize_pattern(std::string_view pattern);

/// Throws `BadValue` with the line of a mistake, or `LimitExceeded`.
Policy load_policy(const std::string& path);
/// Both read back.
std::string to_yaml(const Policy& policy);
std::string to_json(const Policy& policy);

}  // namespace rozen::access

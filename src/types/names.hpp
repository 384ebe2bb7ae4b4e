#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rozen {

/// The three parts of `pkg/msg/T`. They point into the name.
struct NameParts {
  std::string_view package;
  std::string_view category;  ///< `msg`, `srv` or `action`.
  std::string_view type;
};

/// `name` must be canonical.
NameParts parts_of(std::string_view name);

bool is_identifier_character(char character);

/// An ASCII letter, then letters, digits and underscores.
bool is_identifier(std::string_view text);

/// As `canonical_type_name`, with nothing in place of an error.
std::optional<std::string> try_canonical_type_name(std::string_view name);

/// The message, service or action whose file declares a type: `pkg/srv/S` for `pkg/srv/S_Event`.
std::string_view interface_of(std::string_view name);

}  // namespace rozen

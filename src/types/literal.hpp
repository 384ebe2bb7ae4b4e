#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rozen/type.hpp"

// Defaults and constants as .msg files write them. Errors are `BadDefinition`, with no place.

namespace rozen {

Literal parse_literal(Kind kind, std::string_view text);

/// One value, or for an array `[a, b]`, or the `(a, b)` of .idl files and type descriptions.
std::vector<Literal> parse_default(const Field& field, std::string_view text);

/// Where the quoted string that starts `text` ends, past its quote; `npos` if it does not.
std::size_t end_of_quoted(std::string_view text);

/// Throws unless the value is of the kind, and within its range.
void check_literal(Kind kind, const Literal& value);

std::string quoted(std::string_view text, char quote = '"');

/// What `parse_literal` reads back. A float always has a point or an exponent, if it is finite.
std::string literal_text(const Literal& value);

/// The field's default as ROS puts it in a type description; empty if there is none.
std::string described_default(const Field& field);

}  // namespace rozen

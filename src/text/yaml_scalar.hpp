#pragma once

#include <optional>
#include <string_view>

// What YAML 1.1, as ROS's tools speak it, makes of text without quotes.

namespace rozen::text {

bool is_yaml_null(std::string_view text);

std::optional<bool> parse_yaml_bool(std::string_view text);

/// Whether it would be read as a null, bool, number, date or anything else but a string.
bool has_yaml_meaning(std::string_view text);

}  // namespace rozen::text

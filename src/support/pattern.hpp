#pragma once

#include <string_view>

namespace rozen {

/// `*` stands for any characters but a slash, and `**` for any at all.
bool matches_pattern(std::string_view pattern, std::string_view name);

}  // namespace rozen

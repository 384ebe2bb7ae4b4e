#pragma once

#include <string>
#include <string_view>

namespace rozen {

/// A byte that is not part of a UTF-8 character gives U+FFFD.
std::u32string code_points_of(std::string_view utf8);

void append_utf8(std::string& text, char32_t code_point);

/// With U+FFFD in place of what is not UTF-8.
std::string valid_utf8(std::string_view text);

}  // namespace rozen

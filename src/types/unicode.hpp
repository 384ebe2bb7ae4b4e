#pragma once

#include <string>
#include <string_view>

namespace rozen {

/// A byte that is not part of a UTF-8 character is read as Latin-1.
std::u32string code_points_of(std::string_view utf8);

void append_utf8(std::string& text, char32_t code_point);

/// A file as an editor saved it, made UTF-8 with `\n` line ends and no byte-order mark.
std::string normalised_text(std::string_view bytes);

}  // namespace rozen

#pragma once

#include <string>
#include <string_view>

namespace rozen {

inline constexpr char32_t replacement_character = 0xFFFD;

/// Removes the first character of `text`, which is not empty. The longest run of bytes that starts
/// a character and does not finish it counts as one U+FFFD, as Unicode recommends.
char32_t take_code_point(std::string_view& text);

/// Writes at most four bytes and returns their end.
char* write_utf8(char* out, char32_t code_point);
/// Appends U+FFFD for a number that is no character.
void append_utf8(std::string& out, char32_t code_point);

// These turn what is invalid into U+FFFD.

std::u32string code_points_of(std::string_view text);
std::string valid_utf8(std::string_view text);
std::u16string to_utf16(std::string_view text);
void assign_utf8(std::string& out, std::u16string_view text);

}  // namespace rozen

#include "types/unicode.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace rozen {
namespace {

constexpr char32_t replacement_character = 0xFFFD;

bool is_scalar(char32_t code_point) {
  return code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
}

/// The first character and how many bytes it takes.
std::pair<char32_t, std::size_t> first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> smallest_of_size{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  const std::pair<char32_t, std::size_t> invalid{replacement_character, 1};
  if (size == 1 || size > 4 || size > text.size()) return invalid;
  char32_t code_point = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return invalid;
    code_point = code_point << 6 | (byte & 0x3F);
  }
  if (code_point < smallest_of_size.at(size) || !is_scalar(code_point)) return invalid;
  return {code_point, size};
}

}  // namespace

std::u32string code_points_of(std::string_view utf8) {
  std::u32string text;
  while (!utf8.empty()) {
    const auto [code_point, size] = first_character(utf8);
    text += code_point;
    utf8.remove_prefix(size);
  }
  return text;
}

void append_utf8(std::string& text, char32_t code_point) {
  if (!is_scalar(code_point)) code_point = replacement_character;
  if (code_point < 0x80) return text.push_back(static_cast<char>(code_point));
  int following = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xFF80U >> following | code_point >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80 | (code_point >> (6 * following) & 0x3F));
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  for (const char32_t code_point : code_points_of(text)) append_utf8(valid, code_point);
  return valid;
}

}  // namespace rozen

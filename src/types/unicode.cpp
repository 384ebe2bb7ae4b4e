#include "types/unicode.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

namespace rozen {
namespace {

constexpr char32_t byte_order_mark = 0xFEFF;
constexpr char32_t replacement_character = 0xFFFD;

bool is_scalar(char32_t code_point) {
  return code_point < 0xD800 || (code_point > 0xDFFF && code_point <= 0x10FFFF);
}

/// The first character and how many bytes it takes.
std::pair<char32_t, std::size_t> first_character(std::string_view text) {
  constexpr std::array<char32_t, 5> smallest_of_size{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {lead, 1};
  char32_t code_point = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {lead, 1};
    code_point = code_point << 6 | (byte & 0x3F);
  }
  if (code_point < smallest_of_size.at(size) || !is_scalar(code_point)) return {lead, 1};
  return {code_point, size};
}

std::u32string code_points_of_utf16(std::string_view bytes, bool big_endian) {
  std::u32string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const char32_t high = static_cast<std::uint8_t>(bytes[big_endian ? i : i + 1]);
    const char32_t unit = high << 8 | static_cast<std::uint8_t>(bytes[big_endian ? i + 1 : i]);
    if (unit >> 10 == 0xDC00 >> 10 && !text.empty() && text.back() >> 10 == 0xD800 >> 10) {
      text.back() = 0x10000 + ((text.back() & 0x3FF) << 10 | (unit & 0x3FF));
    } else {
      text += unit;
    }
  }
  return text;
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

std::string normalised_text(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xFE\xFF");
  const std::u32string code_points = big_endian || bytes.starts_with("\xFF\xFE")
                                         ? code_points_of_utf16(bytes, big_endian)
                                         : code_points_of(bytes);
  std::string text;
  char32_t previous = 0;
  for (const char32_t code_point : code_points) {
    // Marks also start the later files of a concatenated definition.
    const bool is_mark = code_point == byte_order_mark && (text.empty() || text.back() == '\n');
    const bool ends_crlf = std::exchange(previous, code_point) == '\r' && code_point == '\n';
    if (!is_mark && !ends_crlf) append_utf8(text, code_point == '\r' ? U'\n' : code_point);
  }
  return text;
}

}  // namespace rozen

#include "support/unicode.hpp"

#include <array>
#include <cstdint>

namespace rozen {
namespace {

constexpr char32_t high_surrogates = 0xD800;
constexpr char32_t low_surrogates = 0xDC00;
constexpr char32_t first_paired = 0x10000;
constexpr char32_t last_code_point = 0x10FFFF;

bool is_among(char32_t unit, char32_t surrogates) { return (unit & ~0x3FFU) == surrogates; }

}  // namespace

char32_t take_code_point(std::string_view& text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return replacement_character;

  const int following = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  std::uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  std::uint8_t highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  char32_t code_point = lead & (0x3FU >> following);
  for (int i = 0; i < following; ++i) {
    const auto byte = static_cast<std::uint8_t>(text.empty() ? 0 : text.front());
    if (byte < lowest || byte > highest) return replacement_character;
    text.remove_prefix(1);
    code_point = code_point << 6 | (byte & 0x3FU);
    lowest = 0x80;
    highest = 0xBF;
  }
  return code_point;
}

char* write_utf8(char* out, char32_t code_point) {
  const int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= first_paired);
  constexpr std::array<char32_t, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
  *out++ = static_cast<char>(leads[following] | code_point >> (6 * following));
  for (int i = following - 1; i >= 0; --i)
    *out++ = static_cast<char>(0x80 | (code_point >> (6 * i) & 0x3F));
  return out;
}

void append_utf8(std::string& out, char32_t code_point) {
  if (is_among(code_point, high_surrogates) || is_among(code_point, low_surrogates) ||
      code_point > last_code_point) {
    code_point = replacement_character;
  }
  std::array<char, 4> bytes{};
  out.append(bytes.data(), write_utf8(bytes.data(), code_point));
}

std::u32string code_points_of(std::string_view text) {
  std::u32string code_points;
  while (!text.empty()) code_points += take_code_point(text);
  return code_points;
}

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) append_utf8(valid, take_code_point(text));
  return valid;
}

std::u16string to_utf16(std::string_view text) {
  std::u16string units;
  while (!text.empty()) {
    char32_t code_point = take_code_point(text);
    if (code_point >= first_paired) {
      units += static_cast<char16_t>(high_surrogates | (code_point - first_paired) >> 10);
      code_point = low_surrogates | (code_point & 0x3FF);
    }
    units += static_cast<char16_t>(code_point);
  }
  return units;
}

void assign_utf8(std::string& out, std::u16string_view text) {
  out.clear();
  for (std::size_t i = 0; i < text.size(); ++i) {
    char32_t code_point = text[i];
    if (is_among(code_point, high_surrogates) && i + 1 < text.size() &&
        is_among(text[i + 1], low_surrogates)) {
      code_point = first_paired + ((code_point & 0x3FF) << 10 | (text[++i] & 0x3FFU));
    }
    append_utf8(out, code_point);
  }
}

}  // namespace rozen

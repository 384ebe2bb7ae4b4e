#include "support/base64.hpp"

namespace rozen {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string to_base64(std::span<const std::uint8_t> bytes) {
  std::string text;
  for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6) {
    const std::size_t at = bit / 8;
    const unsigned pair = unsigned{bytes[at]} << 8 | (at + 1 < bytes.size() ? bytes[at + 1] : 0U);
    text += alphabet[pair >> (10 - bit % 8) & 63];
  }
  return text.append((4 - text.size() % 4) % 4, '=');
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes;
  std::size_t bits = 0;
  std::size_t letters = 0;
  for (const char letter : text.substr(0, text.find_last_not_of("= \n") + 1)) {
    if (letter == ' ' || letter == '\n') continue;
    if (alphabet.find(letter) == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | alphabet.find(letter);
    if (letters++ % 4 != 0) bytes.push_back(static_cast<std::uint8_t>(bits >> (6 * letters % 8)));
  }
  if (letters % 4 == 1) return std::nullopt;
  return bytes;
}

}  // namespace rozen

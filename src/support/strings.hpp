#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rozen {

/// The parts between separators, empty ones included. They point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(std::span<const std::string> parts, std::string_view separator);

std::string_view trim(std::string_view text);

std::string to_hex(std::span<const std::uint8_t> bytes);

/// The whole of `text` as a number, or nothing.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The candidate that is the fewest edits from `wrong`; empty if there are no candidates.
std::string nearest(std::string_view wrong, std::span<const std::string> candidates);

/// `text` with control characters written as `\xNN`, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// An environment variable; empty if it is not set.
std::string environment(const char* name);

}  // namespace rozen

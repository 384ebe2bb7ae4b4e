#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cdr/numbers.hpp"

// Each function writes a number and returns its end. Whole words are stored to spare branches, so
// up to `number_room` bytes may be overwritten.

namespace rozen::text {

inline constexpr std::size_t number_room = 40;

inline constexpr std::uint64_t zero_characters = 0x3030303030303030;
inline constexpr std::uint64_t eight_digits = 100'000'000;

/// The eight decimal digits of `value`, one a byte, the first in the lowest.
constexpr std::uint64_t spread_digits(std::uint64_t value) {
  // Each step splits every lane in two, dividing them all with one multiplication.
  const std::uint64_t upper = value * 109'951'163 >> 40;
  const std::uint64_t fours = (value << 32) - upper * ((std::uint64_t{10'000} << 32) - 1);
  const std::uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000007F0000007F;
  const std::uint64_t pairs = (fours << 16) - hundreds * ((100 << 16) - 1);
  const std::uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000F;
  return (pairs << 8) - tens * ((10 << 8) - 1);
}

inline char* write_unsigned(char* out, std::uint64_t value) {
  const auto leading = [&](std::uint64_t part) {
    const std::uint64_t digits = spread_digits(part);
    const int zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
    cdr::store(out, (digits | zero_characters) >> (8 * zeros));
    out += 8 - zeros;
  };
  const auto following = [&](std::uint64_t part) {
    cdr::store(out, spread_digits(part) | zero_characters);
    out += 8;
  };
  if (value < eight_digits) {
    leading(value);
    return out;
  }
  const std::uint64_t upper = value / eight_digits;
  if (upper < eight_digits) {
    leading(upper);
  } else {
    leading(upper / eight_digits);
    following(upper % eight_digits);
  }
  following(value % eight_digits);
  return out;
}

/// The text of each byte, followed by a comma, and its length without that.
struct ByteTable {
  std::array<std::uint32_t, 256> text;
  std::array<std::uint8_t, 256> size;
};

inline constexpr ByteTable byte_table = [] {
  ByteTable table{};
  for (unsigned value = 0; value < 256; ++value) {
    const int size = 1 + (value >= 10) + (value >= 100);
    const std::uint64_t digits = (spread_digits(value) | zero_characters) >> (8 * (8 - size));
    table.text[value] = static_cast<std::uint32_t>(digits | std::uint64_t{','} << (8 * size));
    table.size[value] = static_cast<std::uint8_t>(size);
  }
  return table;
}();

template <class T>
  requires std::is_integral_v<T>
char* write_number(char* out, T value) {
  if constexpr (std::is_same_v<T, bool>) {
    std::memcpy(out, value ? "true" : "false", 5);
    return out + (value ? 4 : 5);
  } else if constexpr (std::is_signed_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    const auto bits = static_cast<Unsigned>(value);
    *out = '-';
    return write_number(out + (value < 0), value < 0 ? static_cast<Unsigned>(0 - bits) : bits);
  } else if constexpr (sizeof(T) == 1) {
    cdr::store(out, byte_table.text[value]);
    return out + byte_table.size[value];
  } else {
    return write_unsigned(out, value);
  }
}

}  // namespace rozen::text

#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "text/number_format.hpp"

// Writes the shortest digits that read back as a double, laid out as Python's `repr` does.
//
// Floats take most of the time of a typical message. From 2^-11 to 2^52, where nearly all of a
// robot's are, a double's fraction fits in 64 bits, and multiplying it by ten gives exact digits
// several times faster than a general routine. fmt writes the others.

namespace rozen::text {

/// JSON has `"NaN"`, `"Infinity"` and `1e-05` where YAML has `.nan`, `.inf` and `1.0e-05`.
enum class Syntax : std::uint8_t { Json, Yaml };

namespace floats {

/// Removes and returns the whole part of `fraction * factor`. Fractions count in 2^-64ths.
inline std::uint64_t take_digits(std::uint64_t& fraction, std::uint64_t factor) {
  const auto product = __extension__ static_cast<unsigned __int128>(fraction) * factor;
  fraction = static_cast<std::uint64_t>(product);
  return static_cast<std::uint64_t>(product >> 64);
}

/// For the doubles that have the same number of binary places.
struct Scale {
  std::uint64_t half_gap;  ///< Half of the distance between two of them.
  std::uint64_t decimals;  ///< The most decimal places that are still coarser than that distance.
  std::uint64_t power;     ///< Ten to those.
  std::uint64_t scaled_half_gap;
};

inline constexpr auto scales = [] {
  std::array<Scale, 64> all{};
  for (std::size_t places = 1; places < all.size(); ++places) {
    Scale scale{std::uint64_t{1} << (63 - places), 0, 1, 0};
    for (; 10 * scale.power < std::uint64_t{1} << places; scale.power *= 10) ++scale.decimals;
    scale.scaled_half_gap = scale.half_gap * scale.power;
    all[places] = scale;
  }
  return all;
}();

inline constexpr auto three_digits = [] {
  std::array<std::uint32_t, 1000> all{};
  for (std::size_t value = 0; value < all.size(); ++value)
    all[value] = static_cast<std::uint32_t>((spread_digits(value) | zero_characters) >> 40);
  return all;
}();

/// Of a number that has at most eighteen digits, and is not zero.
inline std::uint64_t trailing_zeros(std::uint64_t number) {
  std::uint64_t zeros = 0;
  const auto strip = [&](std::uint64_t power, std::uint64_t digits) {
    if (number % power != 0) return;
    number /= power;
    zeros += digits;
  };
  strip(eight_digits, 8);
  strip(eight_digits, 8);
  strip(10'000, 4);
  strip(100, 2);
  strip(10, 1);
  return zeros;
}

/// A decimal reads back if it is within half a gap. With `scale.decimals` places at most one is,
/// which the top of that range starts with, and any shorter one is that one less its zeros. If none
/// is, one more place always does: the nearest, and of two the even.
inline char* write_fraction(char* out, std::uint64_t fraction, const Scale& scale) {
  std::uint64_t top = fraction + scale.half_gap;
  std::uint64_t rest = top;
#pragma GCC unroll 6
  for (std::size_t at = 0; at < 18; at += 3)
    cdr::store(out + at, three_digits[take_digits(rest, 1000)]);
  out += scale.decimals;

  const std::uint64_t coarse = take_digits(top, scale.power);
  const bool needs_more = top >= 2 * scale.scaled_half_gap;
  rest = top - scale.scaled_half_gap;
  const std::uint64_t last = take_digits(rest, 10);
  *out = static_cast<char>('0' + last + ((rest | (last & 1)) > std::uint64_t{1} << 63));
  // `needs_more` is a coin toss for measured values, so no branch depends on it alone.
  if ((coarse % 10 | std::uint64_t{needs_more}) == 0) return out - trailing_zeros(coarse);
  return out + needs_more;
}

char* write_unusual(char* out, double value, Syntax syntax);

}  // namespace floats

inline char* write_float(char* out, double value, Syntax syntax) {
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  // The magnitude is `significand / 2^places`.
  const std::uint64_t significand = (bits & (hidden_bit - 1)) | hidden_bit;
  const std::uint64_t places = 1075 - (bits << 1 >> 53);
  if (bits == 0) {
    std::memcpy(out, "0.0", 4);
    return out + 3;
  }
  if (places == 0 || places >= floats::scales.size()) [[unlikely]]
    return floats::write_unusual(out, value, syntax);

  *out = '-';
  out += bits >> 63;
  // Each whole number is a double here, so rounding the fraction never carries into this part.
  const std::uint64_t whole = significand >> places;
  out = whole < 256 ? write_number(out, static_cast<std::uint8_t>(whole))
                    : write_unsigned(out, whole);
  std::memcpy(out, ".0", 3);
  const std::uint64_t fraction = significand << (64 - places);
  return fraction == 0 ? out + 2
                       : floats::write_fraction(out + 1, fraction, floats::scales[places]);
}

}  // namespace rozen::text

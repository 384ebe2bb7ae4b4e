#include "text/number_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace rozen::text {
namespace {

__extension__ using Wide = unsigned __int128;

constexpr int most_digits = 17;

constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, most_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

struct Spelling {
  std::string_view not_a_number, infinity, negative_infinity;
  bool point_before_exponent;
};

constexpr Spelling json{R"("NaN")", R"("Infinity")", R"("-Infinity")", false};
constexpr Spelling yaml{".nan", ".inf", "-.inf", true};

template <const Spelling& spelling>
char* write_float(char* out, double value) {
  if (!std::isfinite(value)) [[unlikely]] {
    const std::string_view text = std::isnan(value) ? spelling.not_a_number
                                  : value > 0       ? spelling.infinity
                                                    : spelling.negative_infinity;
    return std::ranges::copy(text, out).out;
  }
  *out = '-';
  out += std::signbit(value);
  if (value == 0) {
    std::memcpy(out, "0.0", 4);
    return out + 3;
  }
  const auto decimal = fmt::detail::dragonbox::to_decimal(value);
  const int size = fmt::detail::count_digits(decimal.significand);
  const int point = size + decimal.exponent;
  const std::uint64_t padded = decimal.significand * powers_of_ten[most_digits - size];
  const std::uint64_t upper = padded / eight_digits;
  const auto first = static_cast<char>('0' + upper / eight_digits);
  const Wide rest = Wide{spread_digits(padded % eight_digits) | zero_characters} << 64 |
                    (spread_digits(upper % eight_digits) | zero_characters);

  if (point > 0 && point < most_digits) {
    out[0] = first;
    cdr::store(out + 1, rest);
    out[point] = '.';
    cdr::store(out + point + 1, rest >> (8 * (point - 1)));
    return out + std::max(size, point + 1) + 1;
  }
  if (point <= 0 && point > -4) {
    std::memcpy(out, "0.00000", 8);
    out += 2 - point;
    out[0] = first;
    cdr::store(out + 1, rest);
    return out + size;
  }
  out[0] = first;
  out[1] = '.';
  cdr::store(out + 2, rest);
  out += size > 1 ? size + 1 : spelling.point_before_exponent ? 3 : 1;
  const int exponent = std::abs(point - 1);
  std::memcpy(out, point > 0 ? "e+0" : "e-0", 4);
  return write_unsigned(out + (exponent < 10 ? 3 : 2), static_cast<std::uint64_t>(exponent));
}

}  // namespace

char* write_json_float(char* out, double value) { return write_float<json>(out, value); }
char* write_yaml_float(char* out, double value) { return write_float<yaml>(out, value); }

}  // namespace rozen::text

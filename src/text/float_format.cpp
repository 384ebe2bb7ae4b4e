#include "text/float_format.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <string_view>

namespace rozen::text::floats {
namespace {

char* write_text(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

char* write_non_finite(char* out, double value, Syntax syntax) {
  if (syntax == Syntax::Yaml)
    return write_text(out, std::isnan(value) ? ".nan" : value > 0 ? ".inf" : "-.inf");
  if (std::isnan(value)) return write_text(out, R"("NaN")");
  return value > 0 ? write_text(out, R"("Infinity")") : write_text(out, R"("-Infinity")");
}

}  // namespace

char* write_unusual(char* out, double value, Syntax syntax) {
  if (!std::isfinite(value)) return write_non_finite(out, value, syntax);
  if (std::signbit(value)) *out++ = '-';
  // fmt lays a number out as Python does, but leaves the point out where it can.
  char* const end = fmt::format_to(out, FMT_COMPILE("{}"), std::abs(value));
  char* const after_digits =
      std::find_if(out, end, [](char letter) { return letter == '.' || letter == 'e'; });
  if (after_digits != end && (*after_digits == '.' || syntax == Syntax::Json)) return end;
  std::copy_backward(after_digits, end, end + 2);
  write_text(after_digits, ".0");
  return end + 2;
}

}  // namespace rozen::text::floats

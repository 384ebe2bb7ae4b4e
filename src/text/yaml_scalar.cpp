#include "text/yaml_scalar.hpp"

#include <algorithm>
#include <initializer_list>

namespace rozen::text {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view spaced_digits = "0123456789_";
constexpr std::size_t any_number = std::string_view::npos;

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

/// Removes up to `most` leading characters that are in `set`, and tells how many.
std::size_t take(std::string_view& text, std::string_view set, std::size_t most = 1) {
  const std::size_t count = std::min({text.find_first_not_of(set), text.size(), most});
  text.remove_prefix(count);
  return count;
}

bool consists_of(std::string_view text, std::string_view set) {
  return take(text, set, any_number) != 0 && text.empty();
}

/// What may follow the digits of a float.
bool is_exponent_or_nothing(std::string_view text) {
  return text.empty() || (take(text, "eE") && take(text, "+-") && consists_of(text, digits));
}

bool is_number(std::string_view text) {
  if (is_one_of(text, {".nan", ".NaN", ".NAN"})) return true;
  const bool has_sign = take(text, "+-") != 0;
  if (is_one_of(text, {".inf", ".Inf", ".INF"})) return true;
  if (text.starts_with("0b")) return consists_of(text.substr(2), "01_");
  if (text.starts_with("0x")) return consists_of(text.substr(2), "0123456789abcdefABCDEF_");
  const bool leading_zero = text.starts_with('0');
  if (leading_zero && consists_of(text, "01234567_")) return true;

  const bool leading_point = !has_sign && take(text, ".");
  if (!take(text, digits)) return false;
  take(text, spaced_digits, any_number);
  if (leading_point) return is_exponent_or_nothing(text);

  const bool base_sixty = text.starts_with(':');
  while (take(text, ":")) {
    const bool may_be_two = text.find_first_of("012345") == 0;
    if (!take(text, digits, may_be_two ? 2 : 1)) return false;
  }
  if (!take(text, ".")) return text.empty() && !leading_zero;
  take(text, spaced_digits, any_number);
  return base_sixty ? text.empty() : is_exponent_or_nothing(text);
}

bool is_timestamp(std::string_view text) {
  const std::size_t size = text.size();
  const auto after = [&](std::string_view mark) {
    return take(text, mark) ? take(text, digits, 2) : 0;
  };
  if (take(text, digits, 4) != 4 || !after("-") || !after("-")) return false;
  if (text.empty()) return size == sizeof("2000-01-01") - 1;

  if (!take(text, "Tt") && !take(text, " \t", any_number)) return false;
  if (!take(text, digits, 2) || after(":") != 2 || after(":") != 2) return false;
  if (take(text, ".")) take(text, digits, any_number);
  if (text.empty()) return true;

  take(text, " \t", any_number);
  if (text == "Z") return true;
  return after("+-") && (text.empty() || (after(":") == 2 && text.empty()));
}

}  // namespace

bool is_yaml_null(std::string_view text) {
  return is_one_of(text, {"", "~", "null", "Null", "NULL"});
}

std::optional<bool> parse_yaml_bool(std::string_view text) {
  if (is_one_of(text, {"true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON"})) return true;
  if (is_one_of(text, {"false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF"}))
    return false;
  return std::nullopt;
}

bool has_yaml_meaning(std::string_view text) {
  return is_yaml_null(text) || parse_yaml_bool(text).has_value() || is_one_of(text, {"<<", "="}) ||
         is_number(text) || is_timestamp(text);
}

}  // namespace rozen::text

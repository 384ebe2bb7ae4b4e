#include "types/literal.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/kinds.hpp"

namespace rozen {
namespace {

constexpr auto npos = std::string_view::npos;
// A backslash and a character of the first stand for the character of the second.
constexpr std::string_view escape_letters = "nrt\\\"'";
constexpr std::string_view escaped_characters = "\n\r\t\\\"'";

[[noreturn]] void refuse(Kind kind, std::string_view text) {
  const KindFacts& facts = facts_of(kind);
  std::string range;
  if (facts.holds == Holds::Bool) range = " (true or false)";
  if (facts.holds == Holds::Text) range = " (UTF-8 without NUL)";
  if (facts.holds == Holds::Signed || facts.holds == Holds::Unsigned) {
    const std::uint64_t all = std::numeric_limits<std::uint64_t>::max() >> (64 - 8 * facts.width);
    range = facts.holds == Holds::Signed ? formatted(" (-{} to {})", all / 2 + 1, all / 2)
                                         : formatted(" (0 to {})", all);
  }
  fail(ErrorCode::BadDefinition, "'{}' does not fit {}{}", printable(text.substr(0, 80)),
       facts.msg_name, range);
}

/// ROS reads numbers with Python, which allows either case, a plus sign and digit separators.
std::string plain_number(std::string_view text) {
  std::string number;
  for (const unsigned char character : text.substr(text.starts_with('+') ? 1 : 0)) {
    if (character != '_') number += static_cast<char>(std::tolower(character));
  }
  return number;
}

template <class Integer>
std::optional<Literal> integer_of(std::string number) {
  const std::size_t digits = number.starts_with('-') ? 1 : 0;
  const std::string prefix = number.substr(digits, 2);
  const int base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : prefix == "0b" ? 2 : 10;
  if (base != 10) number.erase(digits, 2);
  return parse_integer<Integer>(number == "-0" ? "0" : number, base);
}

std::optional<Literal> float_of(std::string_view number) {
  double value = 0;
  const auto [end, error] = std::from_chars(number.begin(), number.end(), value);
  if (error != std::errc{} || end != number.end()) return std::nullopt;
  return value;
}

bool starts_quoted(std::string_view text) {
  return text.starts_with('"') || text.starts_with('\'');
}

std::string string_of(std::string_view text) {
  if (text.size() < 2 || !starts_quoted(text) || text.back() != text[0]) return std::string(text);
  const std::string_view inner = text.substr(1, text.size() - 2);
  std::string value;
  for (std::size_t i = 0; i < inner.size(); ++i) {
    if (inner[i] == text[0]) {
      fail(ErrorCode::BadDefinition, "a quote inside {} needs a backslash", printable(text));
    }
    const bool escapes = inner[i] == '\\' && i + 1 < inner.size();
    const std::size_t escape = escapes ? escape_letters.find(inner[i + 1]) : npos;
    value += escape == npos ? inner[i] : escaped_characters[escape];
    if (escape != npos) ++i;
  }
  return value;
}

bool fits(const KindFacts& facts, const Literal& value) {
  if (value.index() != static_cast<std::size_t>(facts.holds)) return false;
  const std::size_t spare_bits = 64 - 8 * facts.width;
  if (const auto* number = std::get_if<std::int64_t>(&value)) {
    const std::int64_t most = std::numeric_limits<std::int64_t>::max() >> spare_bits;
    return *number <= most && *number >= -most - 1;
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value)) {
    return *number <= std::numeric_limits<std::uint64_t>::max() >> spare_bits;
  }
  if (const auto* number = std::get_if<double>(&value); number && facts.kind == Kind::Float32) {
    constexpr double rounds_to_infinity = 0x1.ffffffp127;
    return !std::isfinite(*number) || std::abs(*number) < rounds_to_infinity;
  }
  const auto* text = std::get_if<std::string>(&value);
  return text == nullptr || (text->find('\0') == npos && valid_utf8(*text) == *text);
}

std::string python_text(const Literal& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "True" : "False";
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return literal_text(value);
  return quoted(*text, text->find('\'') != npos && text->find('"') == npos ? '"' : '\'');
}

}  // namespace

Literal parse_literal(Kind kind, std::string_view text) {
  const std::string number = plain_number(text);
  std::optional<Literal> value;
  switch (facts_of(kind).holds) {
    case Holds::Bool:
      if (number == "true" || number == "1") value = true;
      if (number == "false" || number == "0") value = false;
      break;
    case Holds::Signed: value = integer_of<std::int64_t>(number); break;
    case Holds::Unsigned: value = integer_of<std::uint64_t>(number); break;
    case Holds::Float: value = float_of(number); break;
    case Holds::Text: value = string_of(text); break;
    case Holds::Nothing: fail(ErrorCode::BadDefinition, "a nested type cannot be given a value");
  }
  if (!value || !fits(facts_of(kind), *value)) refuse(kind, text);
  return std::move(*value);
}

std::vector<Literal> parse_default(const Field& field, std::string_view text) {
  if (field.arity == Arity::Single) return {parse_literal(field.kind, text)};
  if (!(text.starts_with('[') && text.ends_with(']')) &&
      !(text.starts_with('(') && text.ends_with(')'))) {
    fail(ErrorCode::BadDefinition, "the default of an array is written [a, b], not {}",
         printable(text));
  }
  std::vector<Literal> elements;
  for (auto rest = trim(text.substr(1, text.size() - 2)); !rest.empty();) {
    const std::size_t quote_end = starts_quoted(rest) ? end_of_quoted(rest) : 0;
    if (quote_end == npos) fail(ErrorCode::BadDefinition, "{} lacks a quote", printable(rest));
    const std::size_t comma = rest.find(',', quote_end);
    elements.push_back(parse_literal(field.kind, trim(rest.substr(0, comma))));
    rest = comma == npos ? "" : trim(rest.substr(comma + 1));
  }
  return elements;
}

std::size_t end_of_quoted(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text[0]) return i + 1;
    if (text[i] == '\\') ++i;
  }
  return npos;
}

void check_literal(Kind kind, const Literal& value) {
  if (kind == Kind::Nested) fail(ErrorCode::BadDefinition, "a nested type cannot be given a value");
  if (!fits(facts_of(kind), value)) refuse(kind, literal_text(value));
}

std::string quoted(std::string_view text, char quote) {
  const char other_quote = quote == '"' ? '\'' : '"';
  std::string out(1, quote);
  for (const char character : text) {
    const std::size_t escape = character == other_quote ? npos : escaped_characters.find(character);
    if (escape != npos) out += '\\';
    out += escape == npos ? character : escape_letters[escape];
  }
  return out + quote;
}

std::string literal_text(const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return quoted(*text);
  std::string text = std::visit([](const auto& number) { return formatted("{}", number); }, value);
  if (std::holds_alternative<double>(value) && text.find_first_of(".en") == npos) text += ".0";
  return text;
}

std::string described_default(const Field& field) {
  if (!field.default_value) return "";
  if (field.arity == Arity::Single) {
    const Literal& value = field.default_value->front();
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? *text : python_text(value);
  }
  std::vector<std::string> elements;
  for (const Literal& element : *field.default_value) elements.push_back(python_text(element));
  return formatted("({}{})", join(elements, ", "), elements.size() == 1 ? "," : "");
}

}  // namespace rozen

#include "inspect/cell.hpp"

#include <algorithm>
#include <cmath>

#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "text/float_format.hpp"

namespace rozen::inspect {
namespace {

std::string text_of(bool truth) { return truth ? "True" : "False"; }
std::string text_of(std::integral auto number) { return std::to_string(number); }

std::string text_of(double number) {
  if (!std::isfinite(number)) return std::isnan(number) ? "nan" : number > 0 ? "inf" : "-inf";
  std::array<char, 2 * text::number_room> digits;
  return {digits.data(), text::write_float(digits.data(), number, text::Syntax::Json)};
}

std::string text_of(const std::string& any_bytes) {
  const std::string valid = valid_utf8(any_bytes);
  std::string shown;
  for (std::size_t at = 0; at < valid.size();) {
    const std::size_t end = std::min(valid.find_first_of("\n\t", at), valid.size());
    shown += printable(std::string_view(valid).substr(at, end - at));
    shown.append(valid, end, 1);
    at = end + 1;
  }
  return shown;
}

bool stays_text(std::string text) {
  if (text.empty()) return true;
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  if (trim(text) == "true" || trim(text) == "false") return false;
  std::string_view rest = text;
  const char32_t first = take_code_point(rest);
  // Some spreadsheets read the full-width signs and digits as the plain ones.
  const bool is_full_width = first >= 0xFF00 && first <= 0xFF20;
  return (first >= 'a' && first <= 'z') || first == '_' || first == '/' ||
         (first >= 0xC0 && !is_full_width);
}

}  // namespace

std::string bare_text(const Literal& value) {
  return std::visit([](const auto& held) { return text_of(held); }, value);
}

std::string csv_cell(const Literal& value, std::size_t longest) {
  const auto* string = std::get_if<std::string>(&value);
  if (string == nullptr) return bare_text(value);
  std::string_view rest = *string;
  for (std::size_t i = 0; (longest == 0 || i < longest) && !rest.empty(); ++i)
    take_code_point(rest);
  std::string cell = printable(valid_utf8(string->substr(0, string->size() - rest.size())));
  if (!rest.empty()) cell += "...";
  if (!stays_text(cell)) cell.insert(0, "'");
  if (cell.find_first_of(",;\" ") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace rozen::inspect

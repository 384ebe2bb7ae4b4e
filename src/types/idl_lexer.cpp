#include "types/idl_lexer.hpp"

#include <algorithm>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

using Sort = IdlToken::Sort;
constexpr auto npos = std::string_view::npos;

bool is_digit(char character) { return character >= '0' && character <= '9'; }

/// Appends what the escape at the start of `text`, past its backslash, stands for.
void take_escape(std::string_view& text, std::string& value) {
  constexpr std::string_view letters = "ntvbrfa\\?'\"";
  constexpr std::string_view characters = "\n\t\v\b\r\f\a\\?'\"";
  if (const std::size_t known = letters.find(text[0]); known != npos) {
    value += characters[known];
    return text.remove_prefix(1);
  }
  const bool hex = text[0] == 'x' || text[0] == 'u';
  std::string_view digits = text.substr(hex ? 1 : 0, text[0] == 'u' ? 4 : hex ? 2 : 3);
  digits = digits.substr(0, digits.find_first_not_of(hex ? "0123456789abcdefABCDEF" : "01234567"));
  // Comments hold LaTeX and Windows paths, whose backslashes escape nothing.
  if (digits.empty()) return value.push_back('\\');
  append_utf8(value, parse_integer<std::uint32_t>(digits, hex ? 16 : 8).value_or(0));
  text.remove_prefix(digits.size() + (hex ? 1 : 0));
}

}  // namespace

IdlLexer::IdlLexer(const SourceText& source)
    : rest_(source.text), origin_(source.origin), line_(source.first_line) {
  next_ = scan();
}

IdlToken IdlLexer::take() { return std::exchange(next_, scan()); }

bool IdlLexer::accept(std::string_view text) {
  if ((next_.sort != Sort::Word && next_.sort != Sort::Symbol) || next_.text != text) return false;
  take();
  return true;
}

void IdlLexer::expect(std::string_view text) {
  if (!accept(text)) expected(formatted("'{}'", text));
}

std::string IdlLexer::expect_word(std::string_view what) {
  if (next_.sort != Sort::Word) expected(what);
  return take().text;
}

std::string IdlLexer::place() const { return formatted("{}:{}", origin_, token_line_); }

void IdlLexer::expected(std::string_view what) const {
  fail(ErrorCode::BadDefinition, "{}: expected {}, and found {}", place(), what,
       next_.sort == Sort::End
           ? "the end of the file"
           : formatted("'{}'", printable(valid_utf8(next_.text.substr(0, 80)))));
}

std::string_view IdlLexer::consume(std::size_t size) {
  const std::string_view text = rest_.substr(0, size);
  line_ += static_cast<std::size_t>(std::ranges::count(text, '\n'));
  rest_.remove_prefix(text.size());
  return text;
}

void IdlLexer::skip_blanks() {
  while (true) {
    consume(rest_.find_first_not_of(" \t\n\v\f"));
    if (rest_.starts_with("//") || rest_.starts_with('#')) {
      consume(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == npos)
        fail(ErrorCode::BadDefinition, "{}:{}: a comment never ends", origin_, line_);
      consume(end + 2);
    } else {
      return;
    }
  }
}

IdlToken IdlLexer::scan() {
  skip_blanks();
  token_line_ = line_;
  if (rest_.empty()) return {};
  if (rest_.starts_with("L\"") || rest_.starts_with("L'")) consume(1);
  if (rest_[0] == '"') return {Sort::String, scan_quoted()};
  if (rest_[0] == '\'') return {Sort::Character, scan_quoted()};
  if (is_digit(rest_[0]) || rest_[0] == '.') return {Sort::Number, scan_number()};
  if (is_identifier_character(rest_[0]) || rest_.starts_with("::"))
    return {Sort::Word, scan_word()};
  return {Sort::Symbol, std::string(consume(1))};
}

std::string IdlLexer::scan_word() {
  const auto in_word = [](char next) { return is_identifier_character(next) || next == ':'; };
  return std::string(consume(std::ranges::find_if_not(rest_, in_word) - rest_.begin()));
}

std::string IdlLexer::scan_number() {
  std::size_t size = 1;
  for (; size < rest_.size(); ++size) {
    const char character = rest_[size];
    const bool signs_exponent =
        (character == '-' || character == '+') && (rest_[size - 1] | 32) == 'e';
    if (!is_identifier_character(character) && character != '.' && !signs_exponent) break;
  }
  return std::string(consume(size));
}

std::string IdlLexer::scan_quoted() {
  const std::size_t end = end_of_quoted(rest_);
  if (end == npos) fail(ErrorCode::BadDefinition, "{}: a quote is never closed", place());
  std::string value;
  for (std::string_view text = consume(end).substr(1, end - 2); !text.empty();) {
    const char character = text[0];
    text.remove_prefix(1);
    if (character == '\\') {
      take_escape(text, value);
    } else {
      value += character;
    }
  }
  return value;
}

}  // namespace rozen

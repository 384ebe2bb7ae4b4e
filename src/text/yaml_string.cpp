#include "text/yaml_string.hpp"

#include "support/unicode.hpp"
#include "text/yaml_scalar.hpp"

namespace rozen::text {
namespace {

enum class Style { Bare, SingleQuoted, DoubleQuoted };

bool is_line_break(char32_t character) {
  return character == '\n' || character == 0x2028 || character == 0x2029;
}

/// ROS prints U+0085 as it is, but it steers a terminal and reads back as a space.
bool needs_escape(char32_t character) {
  if (character < 0xA0) return character != '\n' && (character < ' ' || character > '~');
  return character == 0xFEFF || character == 0xFFFE || character == 0xFFFF || character == 0x10FFFF;
}

/// Whether part of a line of printable text would be taken for YAML's own punctuation, or trimmed.
bool has_syntax(std::string_view text) {
  const auto opens_with = [&](std::string_view set) { return text.find_first_of(set) == 0; };
  return opens_with(" #,[]{}&*!|>'\"%@`") || text.starts_with("---") || text.starts_with("...") ||
         (opens_with("?-") && (text.size() == 1 || text[1] == ' ')) || text.ends_with(' ') ||
         text.ends_with(':') || text.find(": ") != std::string_view::npos ||
         text.find(" #") != std::string_view::npos;
}

Style style_of(std::string_view text) {
  bool several_lines = false;
  char32_t previous = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const char32_t character = take_code_point(rest);
    // Spaces around a line break do not survive single quotes.
    if (needs_escape(character) || (character == ' ' && is_line_break(previous)) ||
        (previous == ' ' && is_line_break(character))) {
      return Style::DoubleQuoted;
    }
    several_lines |= is_line_break(character);
    previous = character;
  }
  return several_lines || has_syntax(text) || has_yaml_meaning(text) ? Style::SingleQuoted
                                                                     : Style::Bare;
}

void append_single_quoted(std::string& out, std::string_view text, std::size_t indent) {
  out += '\'';
  bool after_break = false;
  while (!text.empty()) {
    const char32_t character = take_code_point(text);
    // The first newline of a run is folded away on reading.
    if (character == '\n' && !after_break) out += '\n';
    if (after_break && !is_line_break(character)) out.append(indent, ' ');
    if (character == '\'') out += '\'';
    append_utf8(out, character);
    after_break = is_line_break(character);
  }
  if (after_break) out.append(indent, ' ');
  out += '\'';
}

void append_escaped(std::string& out, char32_t character) {
  using std::string_view_literals::operator""sv;
  constexpr auto with_letter = U"\0\a\b\t\n\v\f\r\x1B\"\\\x85\u2028\u2029"sv;
  if (const std::size_t at = with_letter.find(character); at < with_letter.size()) {
    out += {'\\', R"(0abtnvfre"\NLP)"[at]};
  } else if (needs_escape(character) || character > 0xFFFF) {
    const int digits = character <= 0xFF ? 2 : character <= 0xFFFF ? 4 : 8;
    out += digits == 2 ? "\\x" : digits == 4 ? "\\u" : "\\U";
    for (int i = digits - 1; i >= 0; --i) out += "0123456789ABCDEF"[character >> (4 * i) & 15];
  } else {
    append_utf8(out, character);
  }
}

}  // namespace

void append_yaml_string(std::string& out, std::string_view text, std::size_t indent) {
  switch (style_of(text)) {
    case Style::Bare:
      while (!text.empty()) append_utf8(out, take_code_point(text));
      break;
    case Style::SingleQuoted: append_single_quoted(out, text, indent); break;
    case Style::DoubleQuoted:
      out += '"';
      while (!text.empty()) append_escaped(out, take_code_point(text));
      out += '"';
  }
}

}  // namespace rozen::text

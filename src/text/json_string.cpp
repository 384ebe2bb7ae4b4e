#include "text/json_string.hpp"

#include <cstdint>

#include "cdr/numbers.hpp"
#include "support/unicode.hpp"

namespace rozen::text {
namespace {

constexpr std::size_t word_size = sizeof(std::uint64_t);

constexpr std::uint64_t in_every_byte(std::uint8_t byte) { return byte * 0x0101010101010101U; }

/// Whether all eight bytes are printable ASCII other than a quote or backslash.
bool is_plain(std::uint64_t word) {
  // Each term sets a byte's top bit. A borrow or carry only ever comes from a byte that is not
  // plain.
  const std::uint64_t ones = in_every_byte(1);
  const std::uint64_t flags = (word - in_every_byte(' ')) | (word + ones) |
                              ((word ^ in_every_byte('"')) - ones) |
                              ((word ^ in_every_byte('\\')) - ones);
  return (flags & in_every_byte(0x80)) == 0;
}

/// Copies `text` if it is plain, and else leaves rubbish. Overlapping words spare a loop of bytes.
bool copy_if_plain(char* out, std::string_view text) {
  const char* const in = text.data();
  const std::size_t size = text.size();
  const auto copy = [&]<class Word>(Word, std::size_t at) -> std::uint64_t {
    const auto word = cdr::load<Word>(in + at);
    cdr::store(out + at, word);
    return word;
  };
  if (size >= word_size) {
    for (std::size_t at = 0; at + word_size < size; at += word_size) {
      if (!is_plain(copy(std::uint64_t{}, at))) return false;
    }
    return is_plain(copy(std::uint64_t{}, size - word_size));
  }
  if (size >= 4) return is_plain(copy(std::uint32_t{}, 0) << 32 | copy(std::uint32_t{}, size - 4));
  if (size == 0) return true;
  return is_plain(in_every_byte(' ') << 24 | copy(std::uint8_t{}, 0) << 16 |
                  copy(std::uint8_t{}, size / 2) << 8 | copy(std::uint8_t{}, size - 1));
}

char* write_character(char* out, char32_t character) {
  const bool control = character < ' ' || (character >= 0x7F && character < 0xA0);
  if (!control && character != '"' && character != '\\') return write_utf8(out, character);
  constexpr std::string_view with_letter = "\"\\\b\f\n\r\t";
  *out++ = '\\';
  if (const std::size_t at = with_letter.find(static_cast<char>(character));
      at < with_letter.size()) {
    *out = R"("\bfnrt)"[at];
    return out + 1;
  }
  constexpr std::string_view hex = "0123456789abcdef";
  for (const char letter : {'u', '0', '0', hex[character >> 4], hex[character & 15]})
    *out++ = letter;
  return out;
}

[[gnu::noinline]] char* write_in_pieces(Output& output, char* out, std::string_view text) {
  constexpr std::size_t piece_size = 64;
  while (!text.empty()) {
    out = output.make_room(out);
    const std::string_view piece = text.substr(0, piece_size);
    if (copy_if_plain(out, piece)) {
      out += piece.size();
      text.remove_prefix(piece.size());
      continue;
    }
    for (const std::size_t rest = text.size() - piece.size(); text.size() > rest;)
      out = write_character(out, take_code_point(text));
  }
  return out;
}

}  // namespace

char* write_json_string(Output& output, char* out, std::string_view text) {
  out = output.make_room(out);
  *out++ = '"';
  if (text.size() < Output::room / 2 && copy_if_plain(out, text)) [[likely]] {
    out += text.size();
  } else {
    out = write_in_pieces(output, out, text);
  }
  *out++ = '"';
  return out;
}

}  // namespace rozen::text

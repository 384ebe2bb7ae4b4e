#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "types/declaration.hpp"

namespace rozen {

struct IdlToken {
  enum class Sort { Word, Number, String, Character, Symbol, End };
  Sort sort = Sort::End;
  /// A word may be scoped, as `a::b`. Strings and characters have lost their quotes and escapes.
  std::string text{};
};

/// Splits IDL into tokens, passing over comments and preprocessor lines.
class IdlLexer {
 public:
  explicit IdlLexer(const SourceText& source);

  const IdlToken& peek() const { return next_; }
  IdlToken take();
  /// Takes the next token if it is that word or symbol.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string expect_word(std::string_view what);

  /// `file:line` of the next token.
  std::string place() const;
  /// Throws `BadDefinition` with the place, and what was found there.
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::string_view consume(std::size_t size);
  void skip_blanks();
  IdlToken scan();
  std::string scan_word();
  std::string scan_number();
  std::string scan_quoted();

  std::string_view rest_;
  std::string_view origin_;
  std::size_t line_;
  std::size_t token_line_ = 0;
  IdlToken next_;
};

}  // namespace rozen

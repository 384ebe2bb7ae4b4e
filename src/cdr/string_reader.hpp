#pragma once

#include <string>
#include <string_view>

#include "rozen/cdr/reader.hpp"
#include "rozen/type.hpp"
#include "support/unicode.hpp"

namespace rozen::cdr {

/// Reads strings of both kinds as UTF-8, reusing its memory.
class StringReader {
 public:
  /// Valid until the next call.
  std::string_view read(Reader& reader, Kind kind) {
    if (kind == Kind::String) [[likely]]
      return reader.read_string(text_);
    reader(units_);
    assign_utf8(text_, units_);
    return text_;
  }

 private:
  std::string text_;
  std::u16string units_;
};

}  // namespace rozen::cdr

#pragma once

#include <cstddef>
#include <string_view>

#include "types/declaration.hpp"

// The syntax that .msg, .srv and .action files share.

namespace rozen {

/// Reads one message, whatever the category in its name.
Declaration parse_message(std::string_view name, const SourceText& source);

/// Reads a .msg, .srv or .action file, as the category in `name` says, with the derived types.
Declarations parse_interface(std::string_view name, const SourceText& source);

/// The first `#` outside a quoted value, or `npos`. An apostrophe within a word quotes nothing.
std::size_t start_of_comment(std::string_view line);

/// Whether the line is the `---` between two parts.
bool is_separator(std::string_view line);

}  // namespace rozen

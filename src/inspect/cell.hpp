#pragma once

#include <string>

#include "rozen/type.hpp"

namespace rozen::inspect {

/// A number or string as Python prints it, but with no control character besides newline and tab.
std::string bare_text(const Literal& value);

/// The same as a CSV cell. A string that a spreadsheet would take for a formula, number or truth
/// value gets an apostrophe in front. One of more than `longest` characters is cut, unless that is
/// 0.
std::string csv_cell(const Literal& value, std::size_t longest);

}  // namespace rozen::inspect

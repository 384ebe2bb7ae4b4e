#pragma once

#include <string>
#include <string_view>

#include "rozen/limits.hpp"

namespace rozen {

/// A definition as an editor saved it, with `\n` line ends and no byte-order mark.
/// Throws if it is too large, or no text.
std::string normalised_text(std::string_view bytes, std::string_view origin, const Limits& limits);

/// The same for a file, of which no more than the limit is read.
std::string read_text(const std::string& path, const Limits& limits);

}  // namespace rozen

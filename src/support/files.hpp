#pragma once

#include <string>

#include "rozen/error.hpp"

namespace rozen {

/// A file's bytes, but only a little more than `limit` of them. Throws `code` if it cannot be read.
std::string read_up_to(const std::string& path, std::size_t limit, ErrorCode code);

}  // namespace rozen

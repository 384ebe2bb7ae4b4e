#pragma once

#include <string>

#include "rozen/type.hpp"

// One type's own definition, with constants and defaults and without comments.

namespace rozen {

/// A `Char` or `WChar` is written as it is called, which no .msg file can read back.
std::string msg_text(const Type& type);

std::string idl_text(const Type& type);

}  // namespace rozen

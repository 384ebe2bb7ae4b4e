#pragma once

#include <string>

#include "rozen/type.hpp"

// One type's own definition, with constants and defaults and without comments.

namespace rozen {

/// A `Char` or `WChar` is written as it is called, which no .msg file can read back.
std::string msg_text(const Type& type);

/// Without `#include` lines, which a concatenated definition does not need and rosbags cannot read.
std::string idl_text(const Type& type);

}  // namespace rozen

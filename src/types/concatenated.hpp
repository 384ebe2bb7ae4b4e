#pragma once

#include <string>

#include "rozen/type.hpp"

namespace rozen {

/// As `concatenated_definition`, but in IDL whatever the type.
std::string concatenated_idl(const Type& type);

}  // namespace rozen

#pragma once

#include <string_view>

#include "types/declaration.hpp"

namespace rozen {

/// Reads ROS's subset of IDL. Gives the types of the interface `name`, derived ones included, and
/// throws if the text does not declare it.
Declarations parse_idl(std::string_view name, const SourceText& source);

}  // namespace rozen

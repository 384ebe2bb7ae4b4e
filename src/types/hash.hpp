#pragma once

#include <string>

#include "rozen/type.hpp"

namespace rozen {

/// The RIHS01 hash of a type whose names have been checked, so that none needs escaping.
std::string hash_of(const Type& type);

}  // namespace rozen

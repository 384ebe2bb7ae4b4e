#pragma once

#include <string>
#include <string_view>

#include "rozen/type.hpp"

namespace rozen {

/// In place of a hash that an endpoint's token does not tell. Its type is taken on trust, by name.
inline constexpr std::string_view unknown_type_hash = "TypeHashUnknown";

/// The RIHS01 hash of a type whose names have been checked, so that none needs escaping.
std::string hash_of(const Type& type);

}  // namespace rozen

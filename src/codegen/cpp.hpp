#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "codegen/generate.hpp"
#include "codegen/unit.hpp"

namespace rozen::codegen {

/// One header a unit.
std::vector<File> generate_cpp(std::span<const Unit> units, std::string_view name_space);

}  // namespace rozen::codegen

#pragma once

#include <span>
#include <vector>

#include "codegen/generate.hpp"
#include "codegen/unit.hpp"

namespace rozen::codegen {

/// Stubs of the modules under `rozen.msgs`, whose classes are made at run time.
std::vector<File> generate_python(std::span<const Unit> units);

}  // namespace rozen::codegen

#pragma once

#include <span>
#include <vector>

#include "codegen/generate.hpp"
#include "codegen/unit.hpp"

namespace rozen::codegen {

/// One `mod.rs`, with a module a package.
std::vector<File> generate_rust(std::span<const Unit> units);

}  // namespace rozen::codegen

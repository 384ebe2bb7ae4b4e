#pragma once

#include <span>
#include <vector>

#include "codegen/generate.hpp"
#include "codegen/unit.hpp"

namespace rozen::codegen {

/// One Go package a ROS package. `import_path` is that of the folder that holds them.
std::vector<File> generate_go(std::span<const Unit> units, std::string_view import_path);

}  // namespace rozen::codegen

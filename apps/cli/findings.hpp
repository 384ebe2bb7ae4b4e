#pragma once

#include "command.hpp"
#include "inspect/diagnosis.hpp"

namespace rozen::cli {

/// Prints them. Fails if one blocks.
Exit report(const std::vector<inspect::Finding>& findings, const Common& common);

}  // namespace rozen::cli

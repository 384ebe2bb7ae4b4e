#pragma once

#include <string>

#include "rozen/bag.hpp"

namespace rozen::inspect {

/// What `rozen bag info` and the MCP server say of a recording.
std::string to_json(const BagReader& reader);

}  // namespace rozen::inspect

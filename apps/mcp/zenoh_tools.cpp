#include "mcp/tool.hpp"

namespace rozen::mcp {

std::vector<Tool> zenoh_tools() { return {}; }

}  // namespace rozen::mcp

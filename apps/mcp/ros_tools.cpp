#include "mcp/tool.hpp"

namespace rozen::mcp {

std::vector<Tool> ros_tools() { return {}; }

}  // namespace rozen::mcp

#pragma once

// All that a node needs but its messages, which have a header each:
// <rozen/std_msgs/msg/string.hpp>.

#include "rozen/context.hpp"
#include "rozen/parameter_text.hpp"

#pragma once

#include <string>

#include "rozen/dynamic_message.hpp"
#include "rozen/parameter_value.hpp"

// Values as Python shows them, which is how `ros2 service call` and `ros2 param get` print, and so
// what scripts look for. Control characters are escaped.

namespace rozen::inspect {

/// Such as `std_srvs.srv.SetBool_Response(success=True, message='on')`. Every array is a list.
std::string to_python(const DynamicMessage& message);
/// A string that is not in a list has no quotes.
std::string to_python(const ParameterValue& value);

}  // namespace rozen::inspect

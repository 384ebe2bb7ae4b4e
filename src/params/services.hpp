#pragma once

#include <string_view>

#include "rozen/rcl_interfaces/srv/describe_parameters.hpp"
#include "rozen/rcl_interfaces/srv/get_parameter_types.hpp"
#include "rozen/rcl_interfaces/srv/get_parameters.hpp"
#include "rozen/rcl_interfaces/srv/list_parameters.hpp"
#include "rozen/rcl_interfaces/srv/set_parameters.hpp"
#include "rozen/rcl_interfaces/srv/set_parameters_atomically.hpp"

namespace rozen::params {

/// A service's type, and what follows the node's full name in its own.
template <class S>
struct NodeService {
  std::string_view suffix;
};

namespace srv = rcl_interfaces::srv;

inline constexpr NodeService<srv::GetParameters> get_service{"/get_parameters"};
inline constexpr NodeService<srv::GetParameterTypes> types_service{"/get_parameter_types"};
inline constexpr NodeService<srv::SetParameters> set_service{"/set_parameters"};
inline constexpr NodeService<srv::SetParametersAtomically> atomic_service{
    "/set_parameters_atomically"};
inline constexpr NodeService<srv::DescribeParameters> describe_service{"/describe_parameters"};
inline constexpr NodeService<srv::ListParameters> list_service{"/list_parameters"};

}  // namespace rozen::params

#pragma once

#include "access/policy.hpp"
#include "rozen/router.hpp"

namespace rozen::access {

/// A whole configuration for a router that passes what the policy allows, and nothing else.
std::string router_config_for(const Policy& policy, std::uint32_t domain,
                              const RouterOptions& options);

}  // namespace rozen::access

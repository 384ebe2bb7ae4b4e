#pragma once

#include "rozen/router.hpp"
#include "transport/config.hpp"

namespace rozen::transport {

/// What a router's options come to. Throws `InvalidArgument`.
Config router_config(const RouterOptions& options);

}  // namespace rozen::transport

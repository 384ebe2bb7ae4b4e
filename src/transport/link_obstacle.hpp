#pragma once

#include "transport/config.hpp"

namespace rozen::transport {

/// Dials once with these settings, and says why that failed; nothing if it worked. Clients and
/// routers try again and again, and Zenoh tells nobody their reasons.
std::string link_obstacle(const Config& config, const std::string& endpoint);

}  // namespace rozen::transport

#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rozen/router.hpp"

// Configuration files, for the layers that do not see Zenoh. What is written holds all of rozen's
// defaults, since ROS 2 reads a file in place of its own. Each throws `InvalidArgument`.

namespace rozen::transport {

/// Keys such as `scouting/delay`, each with its value in JSON5.
using Settings = std::vector<std::pair<std::string, std::string>>;

std::string router_config_text(const RouterOptions& options, const Settings& more);
/// For a node that talks only to its router, and does not listen.
std::string client_config_text(const std::vector<std::string>& connect, const TlsFiles& tls);

/// One JSON object with these top-level keys of a file, once Zenoh has taken its access rules.
std::string read_config(const std::string& path, const std::vector<std::string>& keys);

}  // namespace rozen::transport

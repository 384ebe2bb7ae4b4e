#pragma once

#include "rozen/options.hpp"
#include "rozen/registry.hpp"

// What a context's options come to, with the environment filling the gaps.

namespace rozen::endpoint {

/// Read as ROS reads it, so `010` is 8. Throws `InvalidArgument`.
std::uint32_t parse_domain(const std::string& text);
/// `rmw_zenoh` or `ros2dds`. Throws `InvalidArgument`.
KeyFormat parse_key_format(std::string_view name);

std::uint32_t domain_of(const Options& options);
Distro distro_of(const Options& options);
KeyFormat key_format_of(const Options& options);
RegistryOptions registry_options_of(const Options& options);

}  // namespace rozen::endpoint

#include "endpoint/settings.hpp"

#include <cstdlib>
#include <limits>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::endpoint {
namespace {

/// The parsed variable, or `standard` if it is not set or not to be read.
template <class Value, class Parse>
Value from_environment(const Options& options, const char* name, Parse parse, Value standard) try {
  const std::string text = options.use_environment ? environment(name) : "";
  return text.empty() ? standard : parse(text);
} catch (const Error& error) {
  fail(error.code(), "{0}: {1}. Change or unset {0}", name, error.what());
}

}  // namespace

std::uint32_t parse_domain(const std::string& text) {
  char* end = nullptr;
  const unsigned long long domain = std::strtoull(text.c_str(), &end, 0);
  if (text.empty() || *end != '\0' || domain > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorCode::InvalidArgument, "the domain must be a number from 0 up, not '{}'", text);
  }
  return static_cast<std::uint32_t>(domain);
}

KeyFormat parse_key_format(std::string_view name) {
  if (name == "rmw_zenoh") return KeyFormat::RmwZenoh;
  if (name == "ros2dds") return KeyFormat::Ros2dds;
  fail(ErrorCode::InvalidArgument, "unknown key format '{}': use rmw_zenoh or ros2dds", name);
}

std::uint32_t domain_of(const Options& options) {
  return options.domain ? *options.domain
                        : from_environment(options, "ROS_DOMAIN_ID", parse_domain, 0U);
}

Distro distro_of(const Options& options) {
  return options.distro ? *options.distro
                        : from_environment(options, "ROS_DISTRO", parse_distro, Distro::Jazzy);
}

KeyFormat key_format_of(const Options& options) {
  return options.key_format
             ? *options.key_format
             : from_environment(options, "ROZEN_KEY_FORMAT", parse_key_format, KeyFormat::RmwZenoh);
}

RegistryOptions registry_options_of(const Options& options) {
  return {.distro = distro_of(options),
          .folders = options.interfaces,
          .use_environment = options.use_environment,
          .limits = options.limits};
}

}  // namespace rozen::endpoint

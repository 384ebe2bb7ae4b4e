#include "endpoint/settings.hpp"

#include <cstdlib>
#include <limits>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace endpoint {
namespace {

/// The parsed variable, or `standard` if it is not set or not to be read.
template <class Value, class Parse>
Value from_environment(const Options& options, const char* name, Parse parse, Value standard) try {
  const std::string text = options.use_environment ? environment(name) : "";
  return text.empty() ? standard : parse(text);
} catch (const Error& error) {
  fail(error.code(), "{}: {}", name, error.what());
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

std::uint32_t domain_of(const Options& options) {
  return options.domain ? *options.domain
                        : from_environment(options, "ROS_DOMAIN_ID", parse_domain, 0U);
}

Distro distro_of(const Options& options) {
  return options.distro ? *options.distro
                        : from_environment(options, "ROS_DISTRO", parse_distro, Distro::Jazzy);
}

RegistryOptions registry_options_of(const Options& options) {
  return {.distro = distro_of(options),
          .folders = options.interfaces,
          .use_environment = options.use_environment,
          .limits = options.limits};
}

}  // namespace endpoint

Options Options::from_args(int argc, const char* const* argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string_view argument = argv[i];
    const std::string_view name = argument.substr(0, argument.find('='));
    const auto value = [&] {
      if (name != argument) return std::string(argument.substr(name.size() + 1));
      if (++i == argc) fail(ErrorCode::InvalidArgument, "{} needs a value", name);
      return std::string(argv[i]);
    };
    if (name == "--connect") {
      options.connect.push_back(value());
    } else if (name == "--domain") {
      options.domain = endpoint::parse_domain(value());
    } else if (name == "--distro") {
      options.distro = parse_distro(value());
    } else if (name == "--interfaces") {
      options.interfaces.push_back(value());
    } else if (argument.find(":=") != std::string_view::npos ||
               (name == "--ros-args" && i + 1 < argc && std::string_view(argv[i + 1]) != "--")) {
      // Passing over a remapping would send commands to the wrong topic.
      fail(ErrorCode::InvalidArgument, "ROS arguments are not supported: '{}' would have no effect",
           argument);
    }
  }
  return options;
}

}  // namespace rozen

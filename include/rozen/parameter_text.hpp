#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/limits.hpp"
#include "rozen/parameter_value.hpp"

// Parameters as text. Reading throws `BadValue` or `LimitExceeded`, with the file and line.

namespace rozen {

/// One value in YAML, typed as ROS types it: `5`, `5.0`, `'5'`, `[on, off]`.
ParameterValue parse_parameter_value(std::string_view yaml);

/// On one line, which `parse_parameter_value` reads back. A value that is not set gives `null`.
std::string to_yaml(const ParameterValue& value);
/// Numbers and strings are written as in a message.
std::string to_json(const ParameterValue& value);

struct ParameterFileLimits {
  /// Of the file, and of all its names once nested keys are joined.
  std::size_t bytes = std::size_t{16} << 20;
  std::size_t nesting = Limits{}.value_nesting;
};

/// All that a parameter file sets, in its order.
std::vector<ParameterOverride> load_parameter_file(const std::string& path,
                                                   const ParameterFileLimits& limits = {});
/// The same for a file's text. Messages call it `origin`.
std::vector<ParameterOverride> parse_parameter_file(std::string_view yaml, std::string_view origin,
                                                    const ParameterFileLimits& limits = {});

/// Those that take effect for the node with that full name, one a parameter, sorted by name.
std::vector<ParameterOverride> overrides_for(std::string_view node,
                                             std::span<const ParameterOverride> overrides);

/// A parameter file for one node. Parameters that are not set are left out.
std::string dump_parameters(std::string_view node, std::span<const Parameter> parameters);

}  // namespace rozen

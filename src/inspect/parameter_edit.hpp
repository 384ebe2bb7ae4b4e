#pragma once

#include <string>
#include <vector>

#include "rozen/parameter_client.hpp"

// Sets another node's parameters from what people write.

namespace rozen::inspect {

/// YAML, as the parameter's type where nothing is lost: `1` for a double, or `y` for a string.
ParameterValue parameter_from_text(std::string_view text, const ParameterDescriptor& descriptor);

/// What became of one line of a parameter file.
struct LoadedParameter {
  std::string name;
  std::string origin;
  SetResult result{.successful = true};
  /// False if it had that value already, and so was not sent.
  bool is_changed = true;
};

/// Sets all of `wanted` or none, or with `partial` those that the node accepts. Without `partial`
/// a refusal throws `Refused`, with the lines that are at fault. What a wildcard gives to a node
/// that has no such parameter is passed over, with a warning.
std::vector<LoadedParameter> load_parameters(const ParameterClient& client,
                                             std::vector<ParameterOverride> wanted, bool partial);

}  // namespace rozen::inspect

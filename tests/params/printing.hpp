#pragma once

#include <ostream>

#include "rozen/parameter_text.hpp"

namespace rozen {

inline std::ostream& operator<<(std::ostream& out, const ParameterValue& value) {
  return out << name_of(value.type()) << ' ' << to_yaml(value);
}

inline std::ostream& operator<<(std::ostream& out, const Parameter& parameter) {
  return out << parameter.name << ": " << parameter.value;
}

/// What `overrides` give the node.
inline std::vector<Parameter> values_for(std::string_view node,
                                         const std::vector<ParameterOverride>& overrides) {
  std::vector<Parameter> parameters;
  for (const auto& given : overrides_for(node, overrides)) {
    parameters.push_back({given.name, given.value});
  }
  return parameters;
}

}  // namespace rozen

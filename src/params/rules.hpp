#pragma once

#include <optional>
#include <string>

#include "rozen/parameters.hpp"

namespace rozen::params {

/// Why the descriptor makes no sense, or nothing.
std::optional<std::string> fault_of(const ParameterDescriptor& descriptor);

/// Why `value` does not meet the descriptor's type and ranges, or nothing.
std::optional<std::string> fault_of(const ParameterValue& value,
                                    const ParameterDescriptor& descriptor);

/// Whether `Parameters::list` takes the name.
bool is_listed(std::string_view name, const std::vector<std::string>& prefixes,
               std::uint64_t depth);

/// Whether `typed` is `name` with one letter wrong, missing, added or swapped. Short names are too
/// alike to tell.
bool is_slip_for(std::string_view typed, std::string_view name);

}  // namespace rozen::params

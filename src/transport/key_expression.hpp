#pragma once

#include <string_view>

namespace rozen::transport {

/// Throws `InvalidArgument` unless Zenoh takes `text` as it is, and `LimitExceeded` if it is so
/// long or has so many wildcards that matching it could hold a router up.
void check_key_expression(std::string_view text);

/// Whether some key matches both. An expression that is not valid matches none.
bool intersect(std::string_view first, std::string_view second);

/// Whether every key that matches `narrow` matches `wide`. An expression that is not valid has
/// none.
bool includes(std::string_view wide, std::string_view narrow);

}  // namespace rozen::transport

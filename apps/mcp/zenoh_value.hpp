#pragma once

#include "inspect/key_types.hpp"
#include "mcp/json.hpp"

// A Zenoh sample in the form that zenoh-mcp gives it.

namespace rozen::mcp {

/// `pkg/Name` for `pkg/msg/Name`.
std::string short_type(const std::string& type);

/// The message, or else `_undecoded` with the reason. `layout` is null if it is still unknown.
Json ros_value(const std::string& type, const inspect::KeyTypes::Layout* layout,
               const Payload& payload, std::size_t most_bytes);

/// JSON, or else a string, or else `_binary`. Text that is too long becomes a `_summary`.
Json plain_value(const Payload& payload, std::size_t most_bytes);

/// The text of a queryable's error.
Json error_value(const Payload& payload, std::size_t most_bytes);

}  // namespace rozen::mcp

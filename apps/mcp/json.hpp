#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace rozen::mcp {

/// Its objects keep the order of their fields.
using Json = nlohmann::ordered_json;

// Use these in place of `Json::parse` and `dump`, which take long to compile and trust their input.

/// Throws `InvalidArgument`, or `LimitExceeded` if it nests deeper than `most_nesting`. Of fields
/// with one name, the last counts.
Json parse_json(std::string_view text, std::size_t most_nesting = std::string::npos);

/// Compact, with U+FFFD for invalid UTF-8.
std::string to_text(const Json& value);

/// Null if `object` lacks the field or is no object.
const Json& field(const Json& object, std::string_view name);

/// The value as an error message shows it: no more than its start.
std::string excerpt(const Json& value);

/// At most `most_bytes` from the start of `text`, in whole characters.
std::string_view head_of(std::string_view text, std::size_t most_bytes);

}  // namespace rozen::mcp

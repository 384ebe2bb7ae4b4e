#pragma once

#include <optional>
#include <string_view>

#include "text/document.hpp"

namespace rozen::text {

/// Nothing if `text` is not JSON.
std::optional<Document> parse_json(std::string_view text, const Limits& limits);

Document parse_yaml(std::string_view text, const Limits& limits);

}  // namespace rozen::text

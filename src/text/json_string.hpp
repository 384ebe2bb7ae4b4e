#pragma once

#include <string_view>

#include "text/output.hpp"

namespace rozen::text {

/// Writes `text` in quotes, as valid UTF-8 with every control character escaped.
char* write_json_string(Output& output, char* out, std::string_view text);

}  // namespace rozen::text

#pragma once

#include <optional>
#include <string_view>

#include "cdr/value_rules.hpp"

namespace rozen::text {

/// The number that `text` spells in YAML or JSON, read for a field of `kind`; nothing if it spells
/// none. Refuses what no `Literal` can hold for that kind; the rest is left to `cdr::fitted`.
std::optional<Literal> parse_number(std::string_view text, bool quoted, Kind kind,
                                    const cdr::Place& place);

}  // namespace rozen::text

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "cdr/plan.hpp"
#include "cdr/value_rules.hpp"

namespace rozen::text {

/// The payload of the message that `text`, in YAML or JSON, describes.
std::vector<std::uint8_t> encode_message(const cdr::Plan& plan, std::string_view text);

/// A payload that holds only `member`, which errors call `place`.
std::vector<std::uint8_t> encode_member(const cdr::Member& member, std::string_view text,
                                        const cdr::Place& place, const Limits& limits);

}  // namespace rozen::text

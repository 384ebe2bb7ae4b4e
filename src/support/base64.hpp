#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rozen {

std::string to_base64(std::span<const std::uint8_t> bytes);

/// White space is passed over. Nothing if `text` is not base64.
std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text);

}  // namespace rozen

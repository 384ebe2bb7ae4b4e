#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rozen::access {

/// A rule's key expression, less what follows the data key in it, such as `/@adv/**`.
std::string data_part(std::string_view expression);

/// A data key that such a part matches; nothing if it matches none.
std::optional<std::string> example_key(std::string_view expression, std::uint32_t domain);

}  // namespace rozen::access

#pragma once

#include <cstdint>

#include "rozen/payload.hpp"

namespace rozen::bag {

/// The CRC-32 of zlib and MCAP.
std::uint32_t crc32(Bytes bytes);

}  // namespace rozen::bag

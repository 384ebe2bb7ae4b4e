#pragma once

#include <libdeflate.h>

#include <cstdint>

#include "rozen/payload.hpp"

namespace rozen::bag {

/// MCAP's checksum. zlib's would take longer than all else in reading a recording of images.
inline std::uint32_t crc32(Bytes bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

}  // namespace rozen::bag

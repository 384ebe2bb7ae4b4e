#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "rozen/payload.hpp"

namespace rozen::transport {

/// Uninitialised memory for one payload.
struct Buffer {
  std::span<std::uint8_t> bytes;
  std::shared_ptr<const void> owner;

  static Buffer on_heap(std::size_t size) {
    auto memory = std::make_shared_for_overwrite<std::uint8_t[]>(size);
    return {{memory.get(), size}, std::move(memory)};
  }

  Payload into_payload() && { return {Bytes(bytes), std::move(owner)}; }
};

}  // namespace rozen::transport

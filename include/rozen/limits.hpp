#pragma once

#include <cstddef>

namespace rozen {

/// Input past one of these is refused at once with `ErrorCode::LimitExceeded`.
struct Limits {
  std::size_t message_bytes = std::size_t{1} << 30;
  std::size_t type_nesting = 64;
  std::size_t definition_bytes = std::size_t{1} << 20;
  std::size_t value_nesting = 128;  ///< Of YAML and JSON.
};

}  // namespace rozen

#pragma once

#include <cstdint>

namespace rozen {

/// Whether a count has just passed 1, 10, 100 and so on: when a repeating fault is worth a log
/// line.
constexpr bool passed_milestone(std::uint64_t before, std::uint64_t after) {
  for (; after != 0; after /= 10, before /= 10) {
    if (before == 0) return true;
  }
  return false;
}

}  // namespace rozen

#pragma once

#include <mutex>

namespace rozen::endpoint {

/// For a mutex that two threads take for every message, each for some tens of nanoseconds. Sleeping
/// on it would cost both a system call.
inline std::unique_lock<std::mutex> lock_briefly(std::mutex& mutex) {
  constexpr int attempts = 64;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    if (mutex.try_lock()) return {mutex, std::adopt_lock};
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return std::unique_lock(mutex);
}

}  // namespace rozen::endpoint

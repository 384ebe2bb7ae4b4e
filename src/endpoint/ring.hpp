#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace rozen::endpoint {

/// A queue that allocates only to grow. `std::deque` does for every third sample, and the thread
/// that frees is not the one that allocates, which is `malloc`'s slow path.
template <class T>
class Ring {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }
  T& back() { return at(size_ - 1); }

  void push(T&& value) {
    if (size_ == slots_.size()) grow();
    at(size_++) = std::move(value);
    // The reader's core had these last.
    __builtin_prefetch(&at(size_ + 1), 1);
    __builtin_prefetch(reinterpret_cast<const char*>(&at(size_ + 1)) + sizeof(T) / 2, 1);
  }

  T pop() {
    T value = std::move(at(0));
    // Starting over keeps a queue that is seldom full in the cache.
    first_ = --size_ == 0 ? 0 : first_ + 1;
    return value;
  }

 private:
  T& at(std::size_t index) { return slots_[(first_ + index) & (slots_.size() - 1)]; }

  void grow() {
    std::vector<T> larger(std::max<std::size_t>(2 * size_, 2));
    for (std::size_t i = 0; i < size_; ++i) larger[i] = std::move(at(i));
    slots_ = std::move(larger);
    first_ = 0;
  }

  std::vector<T> slots_;  // Its size is a power of two.
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace rozen::endpoint

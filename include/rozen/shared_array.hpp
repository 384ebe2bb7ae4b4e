#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace rozen {

/// A read-only array that keeps its memory alive: the arrays of a message's `View`.
template <class T>
class SharedArray {
 public:
  using value_type = T;

  SharedArray() = default;
  /// `owner` keeps `elements` alive. Without one, the caller does.
  SharedArray(std::span<const T> elements, std::shared_ptr<const void> owner)
      : data_(elements.data()), size_(elements.size()), owner_(std::move(owner)) {}
  /// Takes the vector over, with no copy if it is moved in.
  SharedArray(std::vector<T> elements) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    *this = SharedArray(*owner, owner);
  }

  /// Stands for `size` elements that are written later, in place: see `Publisher::loan`.
  static SharedArray placeholder(std::size_t size) {
    SharedArray array;
    array.size_ = size;
    return array;
  }

  const std::shared_ptr<const void>& owner() const { return owner_; }
  const T* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }
  const T& operator[](std::size_t index) const { return data_[index]; }

  friend bool operator==(const SharedArray& left, const SharedArray& right) {
    // A loop spares every message header the time to compile <algorithm>.
    if (left.size() != right.size()) return false;
    for (std::size_t i = 0; i < left.size(); ++i) {
      if (left[i] != right[i]) return false;
    }
    return true;
  }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
  std::shared_ptr<const void> owner_;
};

}  // namespace rozen

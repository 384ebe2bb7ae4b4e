#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "rozen/cdr/encoder.hpp"
#include "rozen/payload.hpp"

namespace rozen::cdr {

/// From this size on, an array is worth a slice of its own in place of a copy.
inline constexpr std::size_t bulk_bytes = std::size_t{32} << 10;

/// The first pass: finds a message's size, and throws `BadValue` if it breaks a bound.
class Sizer {
 public:
  template <class T>
  void operator()(const T& value) {
    position_ = Encoder<Sizer>::encode(*this, position_, value);
  }

  /// With the header.
  std::size_t size() const { return header_size + position_; }
  /// How much of that is in arrays of `bulk_bytes` or more.
  std::size_t bulk_size() const { return bulk_size_; }
  /// How many arrays are `SharedArray::placeholder`s.
  std::size_t placeholders() const { return placeholders_; }
  /// Whether any array is in memory that the message does not keep alive.
  bool borrows() const { return borrows_; }

 private:
  friend Encoder<Sizer>;
  using Position = std::size_t;
  static constexpr bool inspects = true;

  template <std::size_t Width, std::size_t Size>
  static Position fixed(Position position, const void* /*value*/) {
    return align(position, Width) + Size;
  }
  static Position characters(Position position, const char* /*text*/, std::size_t size) {
    return position + size;
  }
  template <std::size_t Width>
  Position array(Position position, const void* /*elements*/, std::size_t size) {
    if (size >= bulk_bytes) [[unlikely]]
      bulk_size_ += size;
    return align(position, Width) + size;
  }

  template <class T>
  void inspect(const SharedArray<T>& elements) {
    if (elements.empty()) return;
    if (elements.data() == nullptr) ++placeholders_;
    if (!elements.owner()) borrows_ = true;
  }

  Position position_ = 0;
  std::size_t bulk_size_ = 0;
  std::size_t placeholders_ = 0;
  bool borrows_ = false;
};

/// The second pass: writes a message into a buffer that a `Sizer` has measured.
class Writer {
 public:
  /// With `gathered`, bulk arrays stay where they are and the buffer needs no room for them:
  /// after `finish()` the list holds the slices of the payload.
  explicit Writer(std::uint8_t* buffer, std::vector<Bytes>* gathered = nullptr)
      : position_{reinterpret_cast<std::uintptr_t>(buffer + header_size), 0},
        slice_begin_(buffer),
        gathered_(gathered) {
    std::memcpy(buffer, little_endian_header.data(), header_size);
  }

  template <class T>
  void operator()(const T& value) {
    position_ = Encoder<Writer>::encode(*this, position_, value);
  }

  void finish() { end_slice(position_.pointer()); }

  /// The room that was left for a `SharedArray::placeholder`.
  std::span<std::uint8_t> placeholder() const { return placeholder_; }

 private:
  friend Encoder<Writer>;
  static constexpr bool inspects = false;

  struct Position {
    std::uintptr_t origin;  // Where offset 0 would be, had no array been gathered.
    std::size_t offset;

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the origin may lie outside the buffer.
    std::uint8_t* pointer() const { return reinterpret_cast<std::uint8_t*>(origin + offset); }
    Position operator+(std::size_t size) const { return {origin, offset + size}; }
  };

  template <std::size_t Width, std::size_t Size>
  static Position fixed(Position position, const void* value) {
    // Zeroing a whole width needs no branch, and the value overwrites what is not padding.
    if constexpr (Width > 1) std::memset(position.pointer(), 0, Width);
    position.offset = align(position.offset, Width);
    copy_fixed<Size>(position.pointer(), value);
    return position + Size;
  }

  static Position characters(Position position, const char* text, std::size_t size) {
    copy_short(position.pointer(), text, size);
    return position + size;
  }

  template <std::size_t Width>
  Position array(Position position, const void* elements, std::size_t size) {
    // After a count, only 8-byte elements can need padding.
    if (Width == 8 && position.offset % Width != 0) {
      std::memset(position.pointer(), 0, Width / 2);
      position = position + Width / 2;
    }
    if (size >= bulk_bytes || elements == nullptr) [[unlikely]] {
      position.origin -=
          bulk(position.pointer(), {static_cast<const std::uint8_t*>(elements), size});
    } else {
      copy_short(position.pointer(), elements, size);
    }
    return position + size;
  }

  /// Returns how many bytes it has left out of the buffer.
  std::size_t bulk(std::uint8_t* destination, Bytes elements);

  void end_slice(std::uint8_t* end) {
    if (gathered_ != nullptr && end != slice_begin_) gathered_->emplace_back(slice_begin_, end);
    slice_begin_ = end;
  }

  Position position_;
  std::uint8_t* slice_begin_;
  std::vector<Bytes>* gathered_;
  std::span<std::uint8_t> placeholder_;
};

}  // namespace rozen::cdr

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/cdr/layout.hpp"
#include "rozen/payload.hpp"

namespace rozen::cdr {

inline bool is_little_endian(Bytes start) {
  return start.size() >= header_size &&
         std::memcmp(start.data(), little_endian_header.data(), 2) == 0;
}

/// Reads CDR of either byte order across the slices of a payload, which must outlive it. Throws
/// `BadPayload` when the bytes end early or a count cannot be right. Trailing bytes are ignored.
class Reader {
 public:
  explicit Reader(const Payload& payload) : payload_(payload), size_(payload.size() - header_size) {
    const Bytes first = payload.slices().front();
    if (is_little_endian(first)) [[likely]] {
      origin_ = reinterpret_cast<std::uintptr_t>(first.data()) + header_size;
      limit_ = first.size() - header_size;
    } else {
      read_unusual_header();
    }
  }
  explicit Reader(Payload&&) = delete;

  std::size_t remaining() const { return size_ - position_; }

  /// Copies `size` bytes of numbers that are `width` wide, in the machine's byte order.
  void read(void* destination, std::size_t size, std::size_t width) {
    if (const std::uint8_t* source = take_in_place(size, width)) [[likely]] {
      copy_short(destination, source, size);
    } else {
      read_slowly(destination, size, width);
    }
  }

  template <class T>
  T read() {
    T value;
    get(value);
    return value;
  }

  /// Passes the same numbers and points to them, perhaps unaligned. If they span slices or are
  /// big-endian it passes nothing and returns null.
  const std::uint8_t* take_in_place(std::size_t size, std::size_t width) {
    const std::size_t begin = align(position_, width);
    if (begin + size > limit_) [[unlikely]]
      return nullptr;
    position_ = begin + size;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the origin lies outside a later slice.
    const auto* source = reinterpret_cast<const std::uint8_t*>(origin_ + begin);
    if (source == nullptr) __builtin_unreachable();
    return source;
  }

  void skip(std::size_t size, std::size_t width) {
    if (take_in_place(size, width) == nullptr) read_slowly(nullptr, size, width);
  }

  /// The count of a sequence, checked against the bytes that remain and a `bound` other than 0.
  std::size_t read_count(std::size_t min_element_size, std::size_t bound = 0) {
    const std::size_t count = read<std::uint32_t>();
    std::size_t bytes = 0;
    if (__builtin_mul_overflow(count, min_element_size, &bytes) || bytes > remaining() ||
        (bound != 0 && count > bound)) [[unlikely]] {
      throw_bad_count(count, bound);
    }
    return count;
  }

  /// The text without its terminator, in the payload or, if it spans slices, in `scratch`.
  std::string_view read_string(std::string& scratch) {
    const std::size_t size = read<std::uint32_t>();
    const auto* text = reinterpret_cast<const char*>(take_in_place(size, 1));
    if (text == nullptr) [[unlikely]]
      text = read_characters(size, scratch);
    return {text, size != 0 && text[size - 1] == '\0' ? size - 1 : size};
  }

  // What follows decodes into generated messages, and reuses the memory that they hold.

  template <class T>
  [[gnu::flatten]] void operator()(T& value) {
    get_field(value);
  }

  /// ROS sends strings past their bound without a check, so only a sequence's bound is enforced.
  template <class T>
  void operator()(T& value, const Bounds& bounds) {
    if constexpr (requires { get(value, bounds.elements); }) {
      get_field(value, bounds.elements);
    } else {
      get_field(value);
    }
  }

  void no_fields() { skip(1, 1); }

 private:
  template <class T, class... Bound>
  void get_field(T& value, Bound... bound) {
    if constexpr (is_in_line<T>) {
      get(value, bound...);
    } else {
      get_apart(value, bound...);
    }
  }

  template <class T, class... Bound>
  [[gnu::noinline, gnu::flatten]] void get_apart(T& value, Bound... bound) {
    get(value, bound...);
  }

  template <Plain T>
  void get(T& value) {
    if (const std::uint8_t* source = take_in_place(sizeof(T), plain_width<T>)) [[likely]] {
      copy_fixed<sizeof(T)>(&value, source);
    } else {
      read_slowly(&value, sizeof(T), plain_width<T>);
    }
  }

  void get(bool& value) { value = read<std::uint8_t>() != 0; }

  void get(std::string& text) {
    const std::string_view source = read_string(text);
    if (text.size() != source.size()) return replace_text(text, source);
    if (source.data() != text.data()) copy_short(text.data(), source.data(), source.size());
  }

  void get(std::u16string& text);

  template <GeneratedMessage T>
    requires(!Plain<T>)
  void get(T& message) {
    Message<T>::fields(message, *this);
  }

  template <class T, std::size_t N>
    requires(!Plain<T>)
  void get(std::array<T, N>& elements) {
    for (T& element : elements) get(element);
  }

  template <class T>
  void get(std::vector<T>& elements, std::size_t bound = 0) {
    const std::size_t count = read_count(min_size<T>, bound);
    if (count != elements.size() && resize(elements, count)) return;
    if constexpr (Plain<T>) {
      if (count != 0) read(elements.data(), count * sizeof(T), plain_width<T>);
    } else if constexpr (std::is_same_v<T, bool>) {
      for (auto&& element : elements) element = read<bool>();
    } else {
      for (T& element : elements) get(element);
    }
  }

  template <class T>
  void get(SharedArray<T>& elements) {
    const std::size_t count = read_count(sizeof(T));
    std::shared_ptr<const void> owner;
    const void* data = count == 0 ? nullptr : share(count * sizeof(T), sizeof(T), owner);
    elements = SharedArray<T>({static_cast<const T*>(data), count}, std::move(owner));
  }

  /// Tells whether it has read the elements too, which spares zeroing them first.
  template <class T>
  [[gnu::noinline]] bool resize(std::vector<T>& elements, std::size_t count) {
    if constexpr (std::is_same_v<T, std::uint8_t>) {
      replace_bytes(elements, count);
      return true;
    } else if constexpr (Plain<T>) {
      if (count != 0 && origin_ % alignof(T) == 0) {
        if (const auto* source = take_in_place(count * sizeof(T), plain_width<T>)) {
          const auto* const first = reinterpret_cast<const T*>(source);
          elements.assign(first, first + count);
          return true;
        }
      }
    }
    elements.resize(count);
    return false;
  }

  /// `source` may lie in `text`.
  static void replace_text(std::string& text, std::string_view source);
  void read_unusual_header();
  const char* read_characters(std::size_t size, std::string& scratch);
  [[gnu::cold]] void read_slowly(void* destination, std::size_t size, std::size_t width);
  /// Passes and returns up to `most` bytes, as many as the slice at the position has.
  Bytes next_piece(std::size_t most);
  /// Grows the vector without zeroing what is about to be overwritten.
  void replace_bytes(std::vector<std::uint8_t>& elements, std::size_t count);
  const void* share(std::size_t size, std::size_t width, std::shared_ptr<const void>& owner);
  [[noreturn]] void throw_bad_count(std::size_t count, std::size_t bound) const;

  const Payload& payload_;
  std::size_t size_;  // Like all positions, counted from the end of the header.
  std::size_t position_ = 0;
  std::size_t limit_ = 0;      // Where the current slice ends; always 0 if the bytes need swapping.
  std::uintptr_t origin_ = 0;  // Where position 0 would be in the current slice's memory.
  std::size_t slice_ = 0;
  std::size_t slice_offset_ = 0;  // Of the current slice in the payload, header included.
  bool big_endian_ = false;
};

}  // namespace rozen::cdr

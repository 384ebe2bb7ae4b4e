#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "rozen/cdr/layout.hpp"
#include "rozen/payload.hpp"

namespace rozen::cdr {

/// From this size on, an array is worth a slice of its own in place of a copy.
inline constexpr std::size_t bulk_bytes = std::size_t{32} << 10;

/// How each C++ type becomes CDR, for an `Output` that counts the bytes or writes them.
template <class Output>
class Encoder {
 public:
  template <Plain T>
  void operator()(const T& value) {
    output().template fixed<plain_width<T>, sizeof(T)>(&value);
  }

  void operator()(bool value) { (*this)(static_cast<std::uint8_t>(value)); }

  void operator()(const std::string& text) {
    count(text.size() + 1);
    output().characters(text.c_str(), text.size() + 1);
  }

  void operator()(const std::u16string& text) {
    count(text.size());
    for (const char16_t unit : text) (*this)(std::uint32_t{unit});
  }

  template <GeneratedMessage T>
    requires(!Plain<T>)
  void operator()(const T& message) {
    Message<T>::fields(message, *this);
  }

  template <class T, std::size_t N>
    requires(!Plain<T>)
  void operator()(const std::array<T, N>& elements) {
    for (const T& element : elements) (*this)(element);
  }

  template <class T>
  void operator()(const std::vector<T>& elements) {
    sequence(elements);
  }

  template <class T>
  void operator()(const SharedArray<T>& elements) {
    if constexpr (Output::checks_bounds)
      output().borrows_ |= !elements.empty() && !elements.owner();
    sequence(elements);
  }

  template <class T>
  void operator()(const T& value, const Bounds& bounds) {
    if constexpr (Output::checks_bounds) check(value, bounds);
    (*this)(value);
  }

  void no_fields() { (*this)(std::uint8_t{0}); }

 private:
  Output& output() { return static_cast<Output&>(*this); }
  void count(std::size_t size) { (*this)(static_cast<std::uint32_t>(size)); }

  template <class Elements>
  void sequence(const Elements& elements) {
    using T = typename Elements::value_type;
    count(elements.size());
    if constexpr (Plain<T>) {
      if (elements.empty()) return;
      output().template array<plain_width<T>>(elements.data(), elements.size() * sizeof(T));
    } else {
      for (const T& element : elements) (*this)(element);
    }
  }

  template <class T>
  static void check(const T& value, const Bounds& bounds) {
    constexpr bool is_string = requires { value.c_str(); };
    const std::size_t bound = is_string ? bounds.characters : bounds.elements;
    if (bound != 0 && value.size() > bound) throw_over_bound(bounds.field, value.size(), bound);
    if constexpr (requires { value[0].c_str(); }) {
      for (const auto& text : value) check(text, bounds);
    }
  }
};

/// The first pass: finds a message's size, and throws `BadValue` if it breaks a bound.
class Sizer : public Encoder<Sizer> {
 public:
  /// With the header.
  std::size_t size() const { return header_size + position_; }
  /// How much of that is in arrays of `bulk_bytes` or more.
  std::size_t bulk_size() const { return bulk_size_; }
  /// How many arrays are `SharedArray::placeholder`s.
  std::size_t placeholders() const { return placeholders_; }
  /// Whether any array is in memory that the message does not keep alive.
  bool borrows() const { return borrows_; }

 private:
  friend Encoder;
  static constexpr bool checks_bounds = true;

  template <std::size_t Width, std::size_t Size>
  void fixed(const void* /*value*/) {
    position_ = align(position_, Width) + Size;
  }
  void characters(const char* /*text*/, std::size_t size) { position_ += size; }
  template <std::size_t Width>
  void array(const void* elements, std::size_t size) {
    position_ = align(position_, Width) + size;
    if (size >= bulk_bytes) bulk_size_ += size;
    if (elements == nullptr) ++placeholders_;
  }

  std::size_t position_ = 0;
  std::size_t bulk_size_ = 0;
  std::size_t placeholders_ = 0;
  bool borrows_ = false;
};

/// The second pass: writes a message into a buffer that a `Sizer` has measured.
class Writer : public Encoder<Writer> {
 public:
  /// With `gathered`, bulk arrays stay where they are and the buffer needs no room for them:
  /// after `finish()` the list holds the slices of the payload.
  explicit Writer(std::uint8_t* buffer, std::vector<Bytes>* gathered = nullptr)
      : slice_begin_(buffer),
        cursor_(buffer + header_size),
        origin_(address()),
        gathered_(gathered) {
    std::memcpy(buffer, little_endian_header.data(), header_size);
  }

  void finish() {
    if (gathered_ != nullptr && cursor_ != slice_begin_)
      gathered_->emplace_back(slice_begin_, cursor_);
  }

  /// The room that was left for a `SharedArray::placeholder`.
  std::span<std::uint8_t> placeholder() const { return placeholder_; }

 private:
  friend Encoder;
  static constexpr bool checks_bounds = false;

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(cursor_); }
  std::size_t padding(std::size_t width) const { return (origin_ - address()) & (width - 1); }

  template <std::size_t Width, std::size_t Size>
  void fixed(const void* value) {
    std::uint8_t* const before = cursor_;
    std::uint8_t* const at = before + padding(Width);
    // Zeroing a whole width needs no branch, and the value overwrites what is not padding.
    if constexpr (Width > 1) std::memset(before, 0, Width);
    std::memcpy(at, value, Size);
    cursor_ = at + Size;
  }

  void characters(const char* text, std::size_t size) {
    std::uint8_t* const at = cursor_;
    copy_short(at, text, size);
    cursor_ = at + size;
  }

  template <std::size_t Width>
  void array(const void* elements, std::size_t size) {
    // After a count, only 8-byte elements can need padding.
    if (Width == 8 && padding(Width) != 0) (*this)(std::uint32_t{0});
    if (size >= bulk_bytes || elements == nullptr) [[unlikely]] {
      bulk({static_cast<const std::uint8_t*>(elements), size});
    } else {
      std::uint8_t* const at = cursor_;
      std::memcpy(at, elements, size);
      cursor_ = at + size;
    }
  }

  void bulk(Bytes elements);

  std::uint8_t* slice_begin_;
  std::uint8_t* cursor_;
  std::uintptr_t origin_;  // Where position 0 would be, were all before the cursor in the buffer.
  std::vector<Bytes>* gathered_;
  std::span<std::uint8_t> placeholder_;
};

}  // namespace rozen::cdr

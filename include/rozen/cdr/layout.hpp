#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <vector>

#include "rozen/message.hpp"

namespace rozen::cdr {

static_assert(std::endian::native == std::endian::little, "rozen runs on little-endian machines");

/// Alignment counts from the end of the header.
inline constexpr std::size_t header_size = 4;
inline constexpr std::array<std::uint8_t, header_size> little_endian_header{0, 1, 0, 0};

/// A UTF-16 code unit of a `wstring` takes this many bytes.
inline constexpr std::size_t wide_unit_size = 4;

/// In this form a compiler sees that a position is aligned already, and drops the arithmetic.
constexpr std::size_t align(std::size_t position, std::size_t width) {
  return position + ((0 - position) & (width - 1));
}

/// W if a `T` has the same bytes in memory as on the wire, where it is aligned to W; else 0.
template <class T>
inline constexpr std::size_t plain_width = std::is_arithmetic_v<T> ? sizeof(T) : 0;
template <>
inline constexpr std::size_t plain_width<bool> = 0;
template <GeneratedMessage T>
inline constexpr std::size_t plain_width<T> = Message<T>::plain_width;
template <class T, std::size_t N>
inline constexpr std::size_t plain_width<std::array<T, N>> = plain_width<T>;

template <class T>
concept Plain = plain_width<T> != 0;

/// The fewest bytes that an element takes, against which a count from the wire is checked.
template <class T>
inline constexpr std::size_t min_size = std::is_arithmetic_v<T> ? sizeof(T) : 4;
template <GeneratedMessage T>
inline constexpr std::size_t min_size<T> = Message<T>::min_size;

/// Whether a field's code is repeated wherever it occurs. That of large messages and of lists of
/// messages is not, which bounds the code of a deeply nested type.
template <class T>
inline constexpr bool is_in_line = Plain<T> || min_size<T> < 512;
template <GeneratedMessage T>
inline constexpr bool is_in_line<std::vector<T>> = Plain<T>;
template <GeneratedMessage T, std::size_t N>
inline constexpr bool is_in_line<std::array<T, N>> = Plain<T>;

template <std::size_t Size>
void copy_fixed(void* destination, const void* source) {
  std::size_t size = Size;
  // Hides a large size from GCC, which would copy with an instruction that is slow to start.
  if constexpr (Size > 128) asm("" : "+r"(size));
  std::memcpy(destination, source, size);
}

/// `memcpy` that spares the call for short strings and arrays, which most are.
inline void copy_short(void* destination, const void* source, std::size_t size) {
  auto* to = static_cast<std::uint8_t*>(destination);
  const auto* from = static_cast<const std::uint8_t*>(source);
  const auto copy_both_ends = [&](std::size_t width) {
    std::memcpy(to, from, width);
    std::memcpy(to + size - width, from + size - width, width);
  };
  if (size > 64) {
    std::memcpy(to, from, size);
  } else if (size > 32) {
    copy_both_ends(32);
  } else if (size > 16) {
    copy_both_ends(16);
  } else if (size >= 8) {
    copy_both_ends(8);
  } else if (size >= 4) {
    copy_both_ends(4);
  } else if (size != 0) {
    to[size / 2] = from[size / 2];
    copy_both_ends(1);
  }
}

/// Throws `BadValue`.
[[noreturn]] void throw_over_bound(const char* field, std::size_t size, std::size_t bound);

}  // namespace rozen::cdr

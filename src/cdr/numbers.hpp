#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "rozen/literal_of.hpp"

namespace rozen::cdr {

/// Calls `function` with a zero of the C++ type that holds a `kind`, which is no string or message.
template <class Function>
[[gnu::always_inline]] inline decltype(auto) with_number_type(Kind kind, Function&& function) {
  switch (kind) {
    case Kind::Bool: return function(bool{});
    case Kind::Int8: return function(std::int8_t{});
    case Kind::Int16: return function(std::int16_t{});
    case Kind::Int32: return function(std::int32_t{});
    case Kind::Int64: return function(std::int64_t{});
    case Kind::WChar:
    case Kind::UInt16: return function(std::uint16_t{});
    case Kind::UInt32: return function(std::uint32_t{});
    case Kind::UInt64: return function(std::uint64_t{});
    case Kind::Float32: return function(float{});
    case Kind::Float64: return function(double{});
    default: return function(std::uint8_t{});
  }
}

/// Reads a number from memory that may be unaligned.
template <class T>
T load(const void* source) {
  if constexpr (std::is_same_v<T, bool>) {
    return load<std::uint8_t>(source) != 0;
  } else {
    T value;
    std::memcpy(&value, source, sizeof(T));
    return value;
  }
}

template <class T>
void store(void* destination, T value) {
  std::memcpy(destination, &value, sizeof(T));
}

inline Literal load_literal(const void* source, Kind kind) {
  return with_number_type(
      kind, [&]<class T>(T) { return Literal(static_cast<LiteralOf<T>>(load<T>(source))); });
}

inline void store_literal(void* destination, Kind kind, const Literal& value) {
  with_number_type(
      kind, [&]<class T>(T) { store(destination, static_cast<T>(std::get<LiteralOf<T>>(value))); });
}

}  // namespace rozen::cdr

#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

#include "rozen/type.hpp"

// How C++ numbers and strings correspond to the parts of a type's description.

namespace rozen {

/// The alternative of `Literal` that holds a `T`.
template <class T>
using LiteralOf = std::conditional_t<
    std::is_same_v<T, bool>, bool,
    std::conditional_t<std::is_integral_v<T>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<std::is_floating_point_v<T>, double, std::string>>>;

template <class T>
  requires(std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_same_v<T, std::string>
inline constexpr Kind kind_of = [] {
  constexpr bool is_signed = std::is_signed_v<T>;
  if (std::is_same_v<T, std::string>) return Kind::String;
  if (std::is_same_v<T, bool>) return Kind::Bool;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Kind::Float32 : Kind::Float64;
  if (sizeof(T) == 1) return is_signed ? Kind::Int8 : Kind::UInt8;
  if (sizeof(T) == 2) return is_signed ? Kind::Int16 : Kind::UInt16;
  if (sizeof(T) == 4) return is_signed ? Kind::Int32 : Kind::UInt32;
  return is_signed ? Kind::Int64 : Kind::UInt64;
}();

}  // namespace rozen

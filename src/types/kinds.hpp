#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "rozen/type.hpp"

namespace rozen {

/// Which alternative of `Literal` a kind's values are, by index.
enum class Holds : std::uint8_t { Bool, Signed, Unsigned, Float, Text, Nothing };

struct KindFacts {
  Kind kind;
  std::string_view msg_name;
  std::string_view idl_name;
  std::size_t width;
  Holds holds;
};

/// Every kind but `Nested`.
std::span<const KindFacts> primitive_kinds();

const KindFacts& facts_of(Kind kind);

/// The `type_id` of a type description: the kind, whether a string is bounded, and the arity.
std::uint8_t type_id_of(const Field& field);
inline constexpr int bounded_string_id_offset = 4;
inline constexpr int ids_per_arity = 48;

/// ROS gives a type without fields this one.
const Field& filler_field();

/// The type's fields as ROS hashes and describes them: never none.
std::span<const Field> described_fields(const Type& type);

}  // namespace rozen

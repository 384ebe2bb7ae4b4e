#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "rozen/limits.hpp"

namespace rozen {

/// What one element of a field is. The numbers are those of a type description. A `char` in a .msg
/// file is `UInt8`: `Char` and `WChar` come from .idl files only.
enum class Kind : std::uint8_t {
  Nested = 1,
  Int8 = 2,
  UInt8 = 3,
  Int16 = 4,
  UInt16 = 5,
  Int32 = 6,
  UInt32 = 7,
  Int64 = 8,
  UInt64 = 9,
  Float32 = 10,
  Float64 = 11,
  Char = 13,
  WChar = 14,
  Bool = 15,
  Byte = 16,
  String = 17,
  WString = 18,
};

/// `T`, `T[N]`, `T[<=N]` and `T[]`.
enum class Arity : std::uint8_t { Single, Array, BoundedSequence, Sequence };

struct Type;
using TypePtr = std::shared_ptr<const Type>;

/// One element of a default or constant: signed kinds hold `int64_t`, unsigned ones (`Byte`, `Char`
/// and `WChar` too) `uint64_t`, and both kinds of string UTF-8.
using Literal = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

struct Field {
  std::string name{};
  Kind kind = Kind::UInt8;
  Arity arity = Arity::Single;
  std::uint64_t capacity = 0;         ///< The N of `T[N]` and `T[<=N]`.
  std::uint64_t string_capacity = 0;  ///< The N of `string<=N`; 0 if unbounded.
  TypePtr nested{};                   ///< Set when `kind` is `Nested`.
  /// One literal for each element. Absent means zero, or empty.
  std::optional<std::vector<Literal>> default_value{};
  std::string comment{};
};

struct Constant {
  std::string name{};
  Kind kind = Kind::UInt8;
  Literal value{};
  std::string comment{};
};

/// One layout of a message, with all that it nests. Never changes once it is in a `TypePtr`.
struct Type {
  std::string name{};  ///< `pkg/msg/T`, `pkg/srv/T_Request`, `pkg/action/T_Goal`.
  /// Empty for a message without fields: the filler that ROS adds is only in hashes and payloads.
  std::vector<Field> fields{};
  std::vector<Constant> constants{};
  std::string comment{};
  std::string hash{};  ///< `RIHS01_` and 64 hex digits.
  /// The fewest bytes that a message takes on the wire, padding aside.
  std::size_t min_size = 0;
  std::size_t depth = 0;  ///< 1 if it nests nothing, else one more than the deepest that it nests.
};

/// Fills in `hash`, `min_size` and `depth`. Throws `BadDefinition` if the type breaks a rule, such
/// as a repeated field, or `LimitExceeded`.
TypePtr make_type(Type type, const Limits& limits = {});

/// Each type that `type` nests at any depth, once, sorted by name.
std::vector<TypePtr> nested_types(const Type& type);

/// The bytes that one element takes on the wire; 0 for strings and nested types.
std::size_t width_of(Kind kind);

/// The field's type as a .msg file writes it, such as `string<=8[3]` or `std_msgs/Header`.
std::string type_text(const Field& field);

/// `pkg/msg/T` for `pkg/msg/T`, `pkg/T` and `pkg::msg::dds_::T_`; else throws `InvalidArgument`.
std::string canonical_type_name(std::string_view name);

/// Reads the concatenated form that recordings embed: the type's definition, then each dependency.
TypePtr parse_concatenated(std::string_view name, std::string_view text, const Limits& limits = {});

/// Writes that form, with constants and defaults and without comments. It is in .msg syntax,
/// unless a `Char` or `WChar` needs IDL: then it starts with a line of `=`.
std::string concatenated_definition(const Type& type);

}  // namespace rozen

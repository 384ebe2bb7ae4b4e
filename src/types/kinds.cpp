#include "types/kinds.hpp"

#include <algorithm>
#include <array>

#include "support/report.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

constexpr KindFacts nested_facts{Kind::Nested, "", "", 0, Holds::Nothing};

constexpr std::array<KindFacts, 16> primitives{{
    {Kind::Bool, "bool", "boolean", 1, Holds::Bool},
    {Kind::Byte, "byte", "octet", 1, Holds::Unsigned},
    {Kind::Int8, "int8", "int8", 1, Holds::Signed},
    {Kind::UInt8, "uint8", "uint8", 1, Holds::Unsigned},
    {Kind::Int16, "int16", "int16", 2, Holds::Signed},
    {Kind::UInt16, "uint16", "uint16", 2, Holds::Unsigned},
    {Kind::Int32, "int32", "int32", 4, Holds::Signed},
    {Kind::UInt32, "uint32", "uint32", 4, Holds::Unsigned},
    {Kind::Int64, "int64", "int64", 8, Holds::Signed},
    {Kind::UInt64, "uint64", "uint64", 8, Holds::Unsigned},
    {Kind::Float32, "float32", "float", 4, Holds::Float},
    {Kind::Float64, "float64", "double", 8, Holds::Float},
    {Kind::Char, "char", "char", 1, Holds::Unsigned},
    {Kind::WChar, "wchar", "wchar", 2, Holds::Unsigned},
    {Kind::String, "string", "string", 0, Holds::Text},
    {Kind::WString, "wstring", "wstring", 0, Holds::Text},
}};

std::string element_text(const Field& field) {
  if (field.kind != Kind::Nested) {
    const std::string_view name = facts_of(field.kind).msg_name;
    if (field.string_capacity == 0) return std::string(name);
    return formatted("{}<={}", name, field.string_capacity);
  }
  const NameParts parts = parts_of(field.nested->name);
  if (parts.category != "msg") return field.nested->name;
  return formatted("{}/{}", parts.package, parts.type);
}

}  // namespace

std::span<const KindFacts> primitive_kinds() { return primitives; }

const KindFacts& facts_of(Kind kind) {
  const auto* found = std::ranges::find(primitives, kind, &KindFacts::kind);
  return found == primitives.end() ? nested_facts : *found;
}

std::size_t width_of(Kind kind) { return facts_of(kind).width; }

std::uint8_t type_id_of(const Field& field) {
  return static_cast<std::uint8_t>(static_cast<int>(field.kind) +
                                   (field.string_capacity != 0 ? bounded_string_id_offset : 0) +
                                   static_cast<int>(field.arity) * ids_per_arity);
}

const Field& filler_field() {
  static const Field filler{.name = "structure_needs_at_least_one_member"};
  return filler;
}

std::span<const Field> described_fields(const Type& type) {
  if (type.fields.empty()) return {&filler_field(), 1};
  return type.fields;
}

std::string type_text(const Field& field) {
  std::string element = element_text(field);
  switch (field.arity) {
    case Arity::Array: return formatted("{}[{}]", element, field.capacity);
    case Arity::BoundedSequence: return formatted("{}[<={}]", element, field.capacity);
    case Arity::Sequence: return element + "[]";
    case Arity::Single: break;
  }
  return element;
}

}  // namespace rozen

#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "cdr/builder.hpp"
#include "cdr/plan.hpp"

namespace rozen::text {

/// A part of a dynamic message. Its member of the plan tells which alternative it is.
struct Value {
  /// A list of numbers, as they lie in memory.
  using Packed = std::vector<std::uint8_t>;
  /// A message's fields, or a list of strings or messages.
  using Children = std::vector<Value>;

  std::variant<Literal, Packed, Children> content;

  Packed& packed() { return std::get<Packed>(content); }
  const Packed& packed() const { return std::get<Packed>(content); }
  Children& children() { return std::get<Children>(content); }
  const Children& children() const { return std::get<Children>(content); }

  /// How many elements it has, if `member` is a list.
  std::size_t size(const cdr::Member& member) const {
    return member.is_number() ? packed().size() / member.width : children().size();
  }
};

Value read_value(const cdr::Member& member, cdr::Reader& reader);

void write_value(const cdr::Member& member, const Value& value, cdr::Builder& out);

}  // namespace rozen::text

#pragma once

#include "rozen/cdr/reader.hpp"
#include "rozen/topic.hpp"
#include "rozen/type.hpp"

// The stamp of an untyped message that starts with a `header` or a `stamp`.

namespace rozen::node {

inline bool starts_with_stamp(const Type* type) {
  if (type == nullptr || type->fields.empty()) return false;
  const Field& first = type->fields.front();
  if (!first.nested || first.arity != Arity::Single) return false;
  if (first.name == "header") return starts_with_stamp(first.nested.get());
  return first.name == "stamp" && first.nested->name == "builtin_interfaces/msg/Time";
}

inline Time leading_stamp(const Sample& sample) {
  cdr::Reader reader(sample.payload);
  const std::chrono::seconds seconds(reader.read<std::int32_t>());
  return Time(seconds + Duration(reader.read<std::uint32_t>()));
}

}  // namespace rozen::node

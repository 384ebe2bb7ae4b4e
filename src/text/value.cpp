#include "text/value.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "cdr/numbers.hpp"
#include "cdr/string_reader.hpp"

namespace rozen::text {
namespace {

Value read_element(const cdr::Member& member, cdr::Reader& reader) {
  if (member.is_string()) return {std::string(cdr::StringReader().read(reader, member.kind))};
  if (member.is_number()) {
    std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
    reader.read(bytes.data(), std::min<std::size_t>(member.width, bytes.size()), member.width);
    return {cdr::load_literal(bytes.data(), member.kind)};
  }
  if (member.nested->members.empty()) reader.no_fields();
  Value::Children fields;
  fields.reserve(member.nested->members.size());
  for (const cdr::Member& each : member.nested->members) fields.push_back(read_value(each, reader));
  return {std::move(fields)};
}

void write_element(const cdr::Member& member, const Value& value, cdr::Builder& out) {
  if (member.nested == nullptr) return out.literal(member, std::get<Literal>(value.content));
  if (member.nested->members.empty()) out.no_fields();
  for (const cdr::Member& each : member.nested->members)
    write_value(each, value.children()[member.nested->index_of(each)], out);
}

}  // namespace

Value read_value(const cdr::Member& member, cdr::Reader& reader) {
  if (member.arity == Arity::Single) return read_element(member, reader);
  const std::size_t count = member.read_count(reader);
  if (member.is_number()) {
    Value::Packed numbers(count * member.width);
    if (count != 0) reader.read(numbers.data(), numbers.size(), member.width);
    if (member.kind == Kind::Bool) {
      for (std::uint8_t& truth : numbers) truth = truth != 0 ? 1 : 0;
    }
    return {std::move(numbers)};
  }
  Value::Children elements;
  elements.reserve(count);
  while (elements.size() < count) elements.push_back(read_element(member, reader));
  return {std::move(elements)};
}

void write_value(const cdr::Member& member, const Value& value, cdr::Builder& out) {
  if (member.arity == Arity::Single) return write_element(member, value, out);
  out.count(member, value.size(member));
  if (member.is_number()) {
    std::ranges::copy(value.packed(), out.extend(value.packed().size(), member.width));
  } else {
    for (const Value& element : value.children()) write_element(member, element, out);
  }
}

}  // namespace rozen::text

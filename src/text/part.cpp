#include "text/part.hpp"

#include <algorithm>
#include <utility>

#include "cdr/numbers.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::text {
namespace {

[[noreturn]] void refuse_syntax(std::string_view path) {
  fail(ErrorCode::BadValue, "{} is not a path such as 'poses[3].pose.position.x'",
       cdr::excerpt(path));
}

[[noreturn]] void refuse_shape(const Part& part, std::string_view expected) {
  const cdr::Member& member = part.member;
  const std::string_view actual = member.arity != Arity::Single ? "a list"
                                  : member.nested != nullptr    ? "a message"
                                  : member.is_string()          ? "a string"
                                                                : "a number";
  part.place.refuse(formatted("{} is {}, not {}", part.place.name.empty() ? "the whole" : "it",
                              actual, expected));
}

}  // namespace

Part Part::element(std::size_t index) const {
  Part part = *this;
  part.member = member.one_element();
  if (member.is_number()) {
    part.packed_index = index;
  } else {
    part.value = &value->children()[index];
  }
  return part;
}

Part Part::field(const cdr::Member& nested_member) const {
  return {nested_member, &value->children()[member.nested->index_of(nested_member)], {}, place};
}

Literal Part::literal() const {
  if (!packed_index) return std::get<Literal>(value->content);
  return cdr::load_literal(&value->packed()[*packed_index * member.width], member.kind);
}

void Part::assign(Value replacement) const {
  if (packed_index) {
    cdr::store_literal(&value->packed()[*packed_index * member.width], member.kind,
                       std::get<Literal>(replacement.content));
  } else {
    *value = std::move(replacement);
  }
}

const Part& Part::expect_list() const {
  if (member.arity == Arity::Single) refuse_shape(*this, "a list");
  return *this;
}

const Part& Part::expect_literal() const {
  if (member.arity != Arity::Single || member.nested != nullptr)
    refuse_shape(*this, "one number or string");
  return *this;
}

cdr::Member as_member(const cdr::Record& record) {
  return {nullptr, &record, Kind::Nested, Arity::Single, 1, record.width, record.type->min_size};
}

Part find_part(const cdr::Record& record, Value& root, std::string_view path) {
  Part part{as_member(record), &root, {}, {}};
  for (std::size_t at = 0; at < path.size(); part.place.name = path.substr(0, at)) {
    if (path[at] == '[') {
      const std::size_t end = path.find(']', at);
      const auto index = parse_integer<std::size_t>(path.substr(at + 1, end - at - 1));
      if (end == std::string_view::npos || !index) refuse_syntax(path);
      const std::size_t size = part.expect_list().value->size(part.member);
      if (*index >= size) part.place.refuse(formatted("no element {} among its {}", *index, size));
      part = part.element(*index);
      at = end + 1;
    } else {
      if (at != 0 && path[at] != '.') refuse_syntax(path);
      if (at != 0) ++at;
      const std::size_t end = std::min(path.find_first_of(".[", at), path.size());
      if (end == at) refuse_syntax(path);
      if (part.member.arity != Arity::Single || part.member.nested == nullptr)
        refuse_shape(part, "a message");
      part = part.field(member_named(*part.member.nested, path.substr(at, end - at), part.place));
      at = end;
    }
  }
  return part;
}

}  // namespace rozen::text

#include "cdr/value_rules.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "cdr/numbers.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"

namespace rozen::cdr {
namespace {

constexpr std::size_t longest_path = 400;

std::string kind_name(Kind kind) { return type_text(Field{.kind = kind}); }

std::string shown_value(const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return excerpt(*text);
  return std::visit([](const auto& number) { return formatted("{}", number); }, value);
}

template <class T, class Given>
bool in_range(Given value) {
  using Range = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    // What rounds to the largest float32, such as its usual spelling 3.4028235e38, is in range.
    return !std::isinf(static_cast<T>(value)) || std::isinf(value);
  } else if constexpr (std::is_floating_point_v<Given>) {
    return value >= static_cast<double>(Range::min()) && value < std::ldexp(1.0, Range::digits);
  } else {
    return std::cmp_greater_equal(value, +Range::min()) &&
           std::cmp_less_equal(value, +Range::max());
  }
}

template <class T>
Literal fitted_number(Kind kind, const Literal& value, const Place& place) {
  return std::visit(
      [&]<class Given>(const Given& given) -> Literal {
        if constexpr (std::is_same_v<Given, bool> && std::is_same_v<T, bool>) {
          return given;
        } else if constexpr (std::is_same_v<Given, bool> || std::is_same_v<Given, std::string>) {
          refuse_sort(kind, shown_value(value), place);
        } else {
          if (!in_range<T>(given)) refuse_out_of_range(kind, shown_value(value), place);
          if constexpr (std::is_integral_v<T> && std::is_floating_point_v<Given>) {
            if (std::trunc(given) != given) refuse_fraction(kind, shown_value(value), place);
          }
          return static_cast<LiteralOf<T>>(static_cast<T>(given));
        }
      },
      value);
}

void check_string(const Field& field, const Literal& value, const Place& place) {
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) refuse_sort(field.kind, shown_value(value), place);
  if (field.string_capacity == 0) return;
  const bool wide = field.kind == Kind::WString;
  const std::size_t size = wide ? to_utf16(*text).size() : text->size();
  if (size > field.string_capacity) {
    place.refuse(formatted("the string has {} {}, over its bound of {}", size,
                           wide ? "UTF-16 code units" : "bytes", field.string_capacity));
  }
}

}  // namespace

std::string Place::path() const {
  if (parent == nullptr) return std::string(name);
  const std::string outer = parent->path();
  if (name.empty()) return formatted("{}[{}]", outer, index);
  return formatted("{}{}{}", outer, outer.empty() ? "" : ".", name);
}

void Place::refuse(std::string_view reason) const {
  const std::string where = path();
  if (where.empty()) fail(ErrorCode::BadValue, "{}", reason);
  fail(ErrorCode::BadValue, "field {}: {}", excerpt(where, longest_path), reason);
}

std::string excerpt(std::string_view text, std::size_t characters) {
  std::string start;
  for (; characters != 0 && !text.empty(); --characters) append_utf8(start, take_code_point(text));
  return formatted("'{}{}'", printable(start), text.empty() ? "" : "...");
}

const Member& member_named(const Record& record, std::string_view name, const Place& place) {
  if (const Member* member = record.find(name)) return *member;
  const Place wrong = name.empty() ? place : place.field(name);
  if (record.members.empty()) wrong.refuse(formatted("{} has no fields", record.type->name));
  std::vector<std::string> names;
  names.reserve(record.members.size());
  for (const Field& field : record.type->fields) names.push_back(field.name);
  // `{x:1}` is one key in YAML, and a common slip.
  const std::size_t colon = name.find(':');
  wrong.refuse(formatted("{} has no such field; did you mean '{}'?{}", record.type->name,
                         nearest(name.substr(0, colon), names),
                         colon == std::string_view::npos ? "" : " Put a space after the colon."));
}

void check_count(const Member& member, std::size_t count, const Place& place) {
  if (member.arity == Arity::Array && count != member.capacity)
    place.refuse(formatted("expected exactly {} elements, got {}", member.capacity, count));
  if (member.arity == Arity::BoundedSequence && count > member.capacity)
    place.refuse(formatted("{} elements are over its bound of {}", count, member.capacity));
}

Literal fitted(const Field& field, Literal value, const Place& place) {
  if (field.kind == Kind::String || field.kind == Kind::WString) {
    check_string(field, value, place);
    return value;
  }
  return with_number_type(field.kind,
                          [&]<class T>(T) { return fitted_number<T>(field.kind, value, place); });
}

void refuse_out_of_range(Kind kind, std::string_view shown, const Place& place) {
  const std::string range = with_number_type(kind, []<class T>(T) {
    return formatted("{} to {}", +std::numeric_limits<T>::lowest(), +std::numeric_limits<T>::max());
  });
  place.refuse(formatted("{} is out of range for {} ({})", shown, kind_name(kind), range));
}

void refuse_fraction(Kind kind, std::string_view shown, const Place& place) {
  place.refuse(formatted("{} is not a whole number, as {} requires", shown, kind_name(kind)));
}

void refuse_sort(Kind kind, std::string_view shown, const Place& place) {
  place.refuse(formatted("expected {}, got {}", kind_name(kind), shown));
}

}  // namespace rozen::cdr

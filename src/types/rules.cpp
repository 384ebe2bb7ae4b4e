#include "types/rules.hpp"

#include <limits>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/kinds.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"

namespace rozen {
namespace {

void check_sizes(const Field& field) {
  constexpr std::uint64_t largest_count = std::numeric_limits<std::uint32_t>::max();
  const bool sized = field.arity == Arity::Array || field.arity == Arity::BoundedSequence;
  if (sized != (field.capacity != 0)) {
    fail(ErrorCode::BadDefinition, "'{}' cannot have a size of {}", field.name, field.capacity);
  }
  if (field.string_capacity != 0 && facts_of(field.kind).holds != Holds::Text) {
    fail(ErrorCode::BadDefinition, "'{}' has a string's bound, and is no string", field.name);
  }
  if (field.arity == Arity::Array && field.capacity > largest_count) {
    fail(ErrorCode::BadDefinition, "'{}' has more than {} elements", field.name, largest_count);
  }
}

void check_default(const Field& field, const std::vector<Literal>& elements) {
  const std::uint64_t size = field.arity == Arity::Single ? 1 : field.capacity;
  const bool exact = field.arity == Arity::Single || field.arity == Arity::Array;
  if (exact ? elements.size() != size : size != 0 && elements.size() > size) {
    fail(ErrorCode::BadDefinition, "the default of '{}' has {} elements, and the field takes {}{}",
         field.name, elements.size(), exact ? "" : "at most ", size);
  }
  for (const Literal& element : elements) {
    check_literal(field.kind, element);
    if (field.string_capacity != 0 &&
        code_points_of(std::get<std::string>(element)).size() > field.string_capacity) {
      fail(ErrorCode::BadDefinition, "the default of '{}' is longer than its bound of {}",
           field.name, field.string_capacity);
    }
  }
}

}  // namespace

void MemberRules::check(const Field& field) {
  claim(field.name);
  check_sizes(field);
  if (field.default_value) check_default(field, *field.default_value);
}

void MemberRules::check(const Constant& constant) {
  claim(constant.name);
  check_literal(constant.kind, constant.value);
}

void MemberRules::claim(const std::string& name) {
  if (!is_identifier(name)) {
    fail(ErrorCode::BadDefinition,
         "'{}' is not a name: start with a letter, then use letters, digits and underscores",
         printable(name.substr(0, 80)));
  }
  if (!names_.insert(name).second) fail(ErrorCode::BadDefinition, "'{}' is declared twice", name);
}

}  // namespace rozen

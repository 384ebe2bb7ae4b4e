#pragma once

#include <optional>
#include <string_view>

#include "cdr/value_rules.hpp"
#include "text/value.hpp"

namespace rozen::text {

/// What a path names in a dynamic message.
struct Part {
  cdr::Member member;  ///< With an arity of `Single` for one element of a list.
  Value* value;
  std::optional<std::size_t> packed_index;  ///< For one number of a list, which `value` then is.
  cdr::Place place;

  Part element(std::size_t index) const;
  Part field(const cdr::Member& nested_member) const;

  /// For a part that is one number or string.
  Literal literal() const;
  /// `replacement` is a value of `member`.
  void assign(Value replacement) const;

  /// Each throws `BadValue` if the part is something else.
  const Part& expect_list() const;
  const Part& expect_literal() const;
};

/// The whole message, as if it were a field.
cdr::Member as_member(const cdr::Record& record);

/// Throws `BadValue` if `path`, which must outlive the result, leads nowhere.
Part find_part(const cdr::Record& record, Value& root, std::string_view path);

}  // namespace rozen::text

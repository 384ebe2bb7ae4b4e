#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "cdr/plan.hpp"

// What a field may hold, whether the value comes from text or from a program.

namespace rozen::cdr {

/// Where a value goes: a chain on the stack that becomes a path only if something is wrong.
struct Place {
  const Place* parent = nullptr;
  std::string_view name{};  ///< Empty for an element, and for the message itself.
  std::size_t index = 0;

  Place field(std::string_view field_name) const { return {this, field_name}; }
  Place element(std::size_t element_index) const { return {this, {}, element_index}; }

  /// Such as `poses[3].pose`.
  std::string path() const;
  /// Throws `BadValue`.
  [[noreturn]] void refuse(std::string_view reason) const;
};

/// The start of what a user wrote, in quotes and safe to print.
std::string excerpt(std::string_view text, std::size_t characters = 40);

/// The field called `name` of the message at `place`; else refuses, naming the nearest.
const Member& member_named(const Record& record, std::string_view name, const Place& place);

/// Refuses a wrong fixed length or a broken bound.
void check_count(const Member& member, std::size_t count, const Place& place);

/// `value` as an element of the field, in the form that `Literal` describes. Refuses a value of
/// another sort, a number out of range, a fraction for an integer and a string past its bound.
Literal fitted(const Field& field, Literal value, const Place& place);

/// The two ways in which `shown`, a number, can fail to be a value of `kind`.
[[noreturn]] void refuse_out_of_range(Kind kind, std::string_view shown, const Place& place);
[[noreturn]] void refuse_fraction(Kind kind, std::string_view shown, const Place& place);
/// `shown` is no value of `kind` at all.
[[noreturn]] void refuse_sort(Kind kind, std::string_view shown, const Place& place);

}  // namespace rozen::cdr

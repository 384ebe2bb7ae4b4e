#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/type.hpp"

// How names, values and comments are spelled so that any of them is legal C++.

namespace rozen::codegen::cpp {

/// A keyword, or a lower-case macro of the compiler or the C library.
bool is_reserved(std::string_view name);

/// An upper-case name that programs commonly have as a macro, such as `EOF` or `DEBUG`.
bool is_common_macro(std::string_view name);

/// The name of a namespace or a struct: with an underscore after it, if it is either of those.
std::string escaped(std::string_view name);

/// Hands out the names of one struct's members.
class Scope {
 public:
  /// No member may have one of the names in `taken`.
  Scope(const Type& type, std::set<std::string> taken);

  /// The name itself if it is legal, else `renamed(name)`.
  std::string name_for(const std::string& name);

  /// The name with an underscore after it, and a number too if that is taken.
  std::string renamed(const std::string& name);

 private:
  std::set<std::string> taken_;
  std::set<std::string> declared_;
};

std::string_view primitive_type(Kind kind);

std::string string_literal(std::string_view text);

std::string literal(Kind kind, const Literal& value);

/// Each line with its `///`.
std::vector<std::string> comment_lines(std::string_view comment);

}  // namespace rozen::codegen::cpp

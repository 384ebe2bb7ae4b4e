#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/type.hpp"

namespace rozen {

/// A field whose nested type is still only a name.
struct DeclaredField {
  Field field{};
  std::string nested_name{};
  std::string place{};    ///< `file:line`, for errors.
  bool implicit = false;  ///< Part of every service or action, and written in no file.
};

/// A type as its file states it.
struct Declaration {
  std::string name{};
  std::vector<DeclaredField> fields{};
  std::vector<Constant> constants{};
  std::string comment{};
};

using Declarations = std::vector<Declaration>;

/// Normalised text to parse, and where it is from.
struct SourceText {
  std::string_view text;
  std::string_view origin;
  std::size_t first_line = 1;
};

/// The suffixes of the parts that a file of this category states: none but "" for a message.
std::vector<std::string_view> part_suffixes(std::string_view category);

/// Appends the types that ROS derives from the parts of a service or an action.
void derive_types(std::string_view interface, std::string_view origin, Declarations& declarations);

}  // namespace rozen

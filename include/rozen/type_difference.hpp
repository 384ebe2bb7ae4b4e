#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rozen/type.hpp"

namespace rozen {

/// One way in which two layouts differ.
struct Difference {
  enum class Change {
    Added,
    Removed,
    Retyped,
    Moved,     ///< Its place among the fields that both have.
    Repeated,  ///< Its nested type differs, as was listed under an earlier field.
  };

  Change change;
  std::string path;      ///< Such as `ranges[].header.stamp`.
  std::string before{};  ///< The field's type; empty if it was added.
  std::string after{};   ///< Empty if it was removed.

  bool operator==(const Difference&) const = default;
};

/// The lower-case name, such as `added`.
std::string_view to_string(Difference::Change change);

/// Matches fields by name, at every depth. Constants and defaults are no part of a layout.
std::vector<Difference> differences(const Type& before, const Type& after);

}  // namespace rozen

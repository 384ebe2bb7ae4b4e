#pragma once

#include <set>
#include <string>

#include "rozen/type.hpp"

namespace rozen {

/// Checks the members of one type in turn. Throws `BadDefinition`, with no place.
class MemberRules {
 public:
  void check(const Field& field);
  void check(const Constant& constant);

 private:
  void claim(const std::string& name);

  std::set<std::string> names_;
};

}  // namespace rozen

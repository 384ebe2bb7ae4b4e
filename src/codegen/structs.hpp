#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "codegen/unit.hpp"

// What the languages share that get plain structs with codecs of their own: Go and Rust.

namespace rozen::codegen {

/// A service or an action, whose parts are structs.
struct Interface {
  TypePtr type;
  /// Request and response, or goal, result and feedback.
  std::vector<TypePtr> parts;
};

struct Package {
  std::vector<TypePtr> structs;
  std::vector<Interface> interfaces;
};

/// By name. The types that only the protocol uses are left out, unless a struct nests them.
std::map<std::string, Package> packages_of(std::span<const Unit> units);

/// Empty if the library has the very same type.
std::string definition_to_embed(const Type& type);

/// The name, with underscores after it until `taken` did not have it.
std::string unique_name(std::string name, std::set<std::string>& taken);

/// Whether `words`, which has a space around each, has that one.
bool is_among(std::string_view words, std::string_view name);

}  // namespace rozen::codegen

#include "codegen/structs.hpp"

#include "support/report.hpp"
#include "types/names.hpp"

namespace rozen::codegen {
namespace {

/// None for a message.
std::vector<TypePtr> user_parts_of(const Type& interface) {
  std::vector<TypePtr> parts;
  for (const auto& [name, part] : parts_nested_in(interface)) {
    if (is_among(" Request Response Goal Result Feedback ", name)) parts.push_back(part);
  }
  return parts;
}

}  // namespace

std::map<std::string, Package> packages_of(std::span<const Unit> units) {
  std::map<std::string, Package> packages;
  std::map<std::string, TypePtr> structs;
  for (const Unit& unit : units) {
    const TypePtr& interface = unit.types.back();
    Package& package = packages[std::string(parts_of(interface->name).package)];
    const std::vector<TypePtr> parts = user_parts_of(*interface);
    if (!parts.empty()) package.interfaces.push_back({interface, parts});
    for (const TypePtr& type : parts.empty() ? std::vector{interface} : parts) {
      structs.emplace(type->name, type);
      for (const TypePtr& nested : nested_types(*type)) structs.emplace(nested->name, nested);
    }
  }
  for (const auto& [name, type] : structs) {
    const auto package = packages.find(std::string(parts_of(name).package));
    if (package != packages.end()) package->second.structs.push_back(type);
  }
  return packages;
}

std::string definition_to_embed(const Type& type) {
  return is_built_in(type) ? "" : concatenated_definition(type) + '\n';
}

std::string unique_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(name).second) name += '_';
  return name;
}

bool is_among(std::string_view words, std::string_view name) {
  return words.contains(formatted(" {} ", name));
}

}  // namespace rozen::codegen

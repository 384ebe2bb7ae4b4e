#include "codegen/unit.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "types/names.hpp"
#include "types/standard.hpp"

namespace rozen::codegen {
namespace {

void add_in_order(const TypePtr& type, std::vector<TypePtr>& types,
                  std::set<std::string>& dependencies) {
  if (std::ranges::find(types, type) != types.end()) return;
  for (const Field& field : type->fields) {
    if (!field.nested) continue;
    const std::string_view interface = interface_of(field.nested->name);
    if (interface == interface_of(type->name)) {
      add_in_order(field.nested, types, dependencies);
    } else {
      dependencies.emplace(interface);
    }
  }
  types.push_back(type);
}

}  // namespace

Unit unit_of(const TypePtr& interface) {
  Unit unit;
  std::set<std::string> dependencies;
  add_in_order(interface, unit.types, dependencies);
  unit.dependencies.assign(dependencies.begin(), dependencies.end());
  return unit;
}

std::vector<std::pair<std::string, TypePtr>> parts_nested_in(const Type& type) {
  std::vector<std::pair<std::string, TypePtr>> parts;
  for (const Field& field : type.fields) {
    if (field.nested && interface_of(field.nested->name) == interface_of(type.name) &&
        field.nested->name.starts_with(type.name + "_")) {
      parts.emplace_back(field.nested->name.substr(type.name.size() + 1), field.nested);
    }
  }
  return parts;
}

std::string snake_case(std::string_view name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word =
        i > 0 && std::isupper(name[i]) != 0 &&
        (std::isupper(name[i - 1]) == 0 || (i + 1 < name.size() && std::islower(name[i + 1]) != 0));
    if (starts_word) text += '_';
    text += static_cast<char>(std::tolower(name[i]));
  }
  return text;
}

bool is_built_in(const Type& type) {
  const TypePtr standard = standard_type(type.name, Distro::Jazzy);
  return standard && concatenated_definition(*standard) == concatenated_definition(type);
}

}  // namespace rozen::codegen

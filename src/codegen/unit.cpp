#include "codegen/unit.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "support/strings.hpp"
#include "support/unicode.hpp"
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

/// Other control characters would end the line, and these would reorder it on the screen.
bool is_safe_in_comment(char32_t character) {
  return character >= ' ' && (character < 0x202A || character > 0x202E) &&
         (character < 0x2066 || character > 0x2069) && character != 0xFEFF;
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

std::string number_name(Kind kind) {
  if (kind == Kind::Byte || kind == Kind::Char) return "uint8";
  return kind == Kind::WChar ? "uint16" : type_text({.kind = kind});
}

std::size_t PlainWidths::of(const Type& type) {
  if (const auto known = known_.find(&type); known != known_.end()) return known->second;
  std::set<std::size_t> widths;
  for (const Field& field : type.fields)
    widths.insert(field.arity == Arity::Single || field.arity == Arity::Array ? of_element(field)
                                                                              : 0);
  return known_[&type] = widths.size() == 1 ? *widths.begin() : 0;
}

std::size_t PlainWidths::of_element(const Field& field) {
  return field.nested ? of(*field.nested) : is_number(field.kind) ? width_of(field.kind) : 0;
}

std::vector<std::string> comment_lines(std::string_view comment) {
  std::vector<std::string> lines;
  if (trim(comment).empty()) return lines;
  for (const std::string_view text : split(trim(comment), '\n')) {
    std::string safe;
    for (const char32_t character : code_points_of(text))
      append_utf8(safe, is_safe_in_comment(character) ? character : U' ');
    lines.push_back(trim(safe).empty() ? "" : ' ' + std::string(trim(safe)));
  }
  return lines;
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

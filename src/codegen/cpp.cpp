// Describes units as the data that templates/cpp.inja lays out.

#include "codegen/cpp.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "codegen/cpp_syntax.hpp"
#include "codegen/template.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/kinds.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"

namespace rozen::codegen {
namespace {

using nlohmann::json;

bool is_shareable(const Field& field) {
  return field.arity == Arity::Sequence && is_number(field.kind);
}

bool has_view(const Type& type) {
  const auto shares = [](const Type& one) { return std::ranges::any_of(one.fields, is_shareable); };
  return shares(type) ||
         std::ranges::any_of(nested_types(type), [&](const TypePtr& one) { return shares(*one); });
}

std::string struct_name(const Type& type) { return cpp::escaped(parts_of(type.name).type); }

/// A nested struct cannot have the name of the one around it.
std::string view_name(const Type& type) { return struct_name(type) == "View" ? "View_" : "View"; }

std::string initializer(const Field& field, bool shared) {
  if (!field.default_value || field.default_value->empty()) return "{}";
  std::vector<std::string> elements;
  for (const Literal& element : *field.default_value) {
    elements.push_back(cpp::literal(field.kind, element));
  }
  std::string list = "{" + join(elements, ", ") + "}";
  return shared ? formatted("{{::std::vector<{}>{}}}", cpp::primitive_type(field.kind), list)
                : list;
}

std::string bounds_argument(const Type& type, const Field& field) {
  const std::uint64_t elements = field.arity == Arity::BoundedSequence ? field.capacity : 0;
  if (elements == 0 && field.string_capacity == 0) return "";
  return formatted(", Bounds{{\"{}.{}\", {}U, {}U}}", type.name, field.name, elements,
                   field.string_capacity);
}

json constants_of(const Type& type, cpp::Scope& scope) {
  json constants = json::array();
  for (const Constant& constant : type.constants) {
    json entry;
    entry["comment"] = cpp::comment_lines(constant.comment);
    entry["type"] = formatted("{}{}", cpp::primitive_type(constant.kind),
                              width_of(constant.kind) == 0 ? "_view" : "");
    entry["name"] = scope.name_for(constant.name);
    entry["value"] = cpp::literal(constant.kind, constant.value);
    constants.push_back(entry);
    if (!cpp::is_common_macro(constant.name)) continue;
    // A twin, for the programs in which the macro hides the constant.
    entry["comment"] = json::array();
    entry["name"] = scope.renamed(constant.name);
    constants.push_back(entry);
  }
  return constants;
}

/// The members that a macro could be named like.
std::set<std::string> capitalised_members(const Unit& unit) {
  std::set<std::string> names;
  for (const TypePtr& type : unit.types) {
    for (const Constant& constant : type->constants) names.insert(constant.name);
    for (const Field& field : type->fields) names.insert(field.name);
  }
  std::erase_if(names, [](const std::string& name) { return name[0] > 'Z'; });
  return names;
}

class Headers {
 public:
  explicit Headers(std::string_view name_space) : root_(name_space) {
    const std::string terminated = root_ + "::";
    for (std::string_view rest = terminated; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find("::"));
      if (!is_identifier(part) || cpp::escaped(part) != part) {
        fail(ErrorCode::InvalidArgument, "'{}' cannot be a C++ namespace", printable(root_));
      }
      folder_ += formatted("{}/", part);
      rest.remove_prefix(part.size() + 2);
    }
  }

  std::string path_of(std::string_view interface) const {
    const NameParts parts = parts_of(interface);
    return formatted("{}{}/{}/{}.hpp", folder_, parts.package, parts.category,
                     snake_case(parts.type));
  }

  json describe(const Unit& unit) {
    const Type& interface = *unit.types.back();
    json header;
    header["interface"] = interface.name;
    header["namespace"] = namespace_of(interface);
    for (const char* list : {"includes", "reused", "macros", "structs"})
      header[list] = json::array();
    if (root_ != default_namespace && is_built_in(interface)) {
      // One C++ type under both names, so that a stamp or a pose passes between them.
      const Headers library(default_namespace);
      header["includes"].push_back(library.path_of(interface.name));
      for (const TypePtr& type : unit.types) header["reused"].push_back(library.full_name(*type));
      return header;
    }
    header["includes"].push_back("rozen/message.hpp");
    for (const std::string& name : unit.dependencies) header["includes"].push_back(path_of(name));
    header["macros"] = capitalised_members(unit);
    for (const TypePtr& type : unit.types) {
      header["structs"].push_back(describe_struct(*type, false));
      if (has_view(*type)) header["structs"].push_back(describe_struct(*type, true));
    }
    return header;
  }

 private:
  std::string namespace_of(const Type& type) const {
    const NameParts parts = parts_of(type.name);
    return formatted("{}::{}::{}", root_, cpp::escaped(parts.package),
                     cpp::escaped(parts.category));
  }

  std::string full_name(const Type& type, bool view = false) const {
    return formatted("::{}::{}{}", namespace_of(type), struct_name(type),
                     view && has_view(type) ? "::" + view_name(type) : "");
  }

  std::string type_of(const Field& field, bool view) const {
    std::string element = field.nested ? full_name(*field.nested, view)
                                       : std::string(cpp::primitive_type(field.kind));
    if (field.arity == Arity::Single) return element;
    if (field.arity == Arity::Array)
      return formatted("::std::array<{}, {}>", element, field.capacity);
    const bool shared = view && is_shareable(field);
    return formatted("{}<{}>", shared ? "::rozen::SharedArray" : "::std::vector", element);
  }

  json describe_struct(const Type& type, bool view) {
    cpp::Scope scope(type, {struct_name(type), view_name(type)});
    json data;
    data["comment"] = cpp::comment_lines(
        view ? "The same message, with arrays that share their memory with a payload."
             : type.comment);
    data["declared"] = struct_name(type) + (view ? "::" + view_name(type) : "");
    data["short_name"] = view ? view_name(type) : struct_name(type);
    data["full_name"] = full_name(type, view);
    data["view"] = !view && has_view(type) ? view_name(type) : "";
    data["constants"] = constants_of(type, scope);
    data["aliases"] = json::array();
    for (const auto& [name, part] : parts_nested_in(type)) {
      json& alias = data["aliases"].emplace_back();
      alias["name"] = scope.name_for(name);
      alias["type"] = full_name(*part, view);
    }
    data["fields"] = json::array();
    for (const Field& field : type.fields) {
      json& member = data["fields"].emplace_back();
      member["comment"] = cpp::comment_lines(field.comment);
      member["type"] = type_of(field, view);
      member["name"] = scope.name_for(field.name);
      member["initializer"] = initializer(field, view && is_shareable(field));
      member["bounds"] = bounds_argument(type, field);
    }
    data["name"] = type.name;
    data["hash"] = type.hash;
    data["definition"] = view ? std::vector{formatted("Message<{}>::definition", full_name(type))}
                              : definition_literals(type);
    data["min_size"] = type.min_size;
    data["plain_width"] = plain_widths_.of(type);
    return data;
  }

  static std::vector<std::string> definition_literals(const Type& type) {
    const std::string definition = concatenated_definition(type);
    std::vector<std::string> literals;
    for (const std::string_view line : split(trim(definition), '\n')) {
      literals.push_back(cpp::string_literal(line.empty() ? "" : formatted("{}\n", line)));
    }
    return literals;
  }

  std::string root_;
  std::string folder_;
  PlainWidths plain_widths_;
};

void warn_if_it_hides_a_standard_type(const Type& type) {
  const TypePtr standard = standard_type(type.name, Distro::Jazzy);
  if (!standard || standard->hash == type.hash) return;
  warn(
      "this {} has another layout than the one that rozen comes with, and the same C++ name: "
      "pass --namespace to keep them apart",
      type.name);
}

}  // namespace

std::vector<File> generate_cpp(std::span<const Unit> units, std::string_view name_space) {
  Headers headers(name_space);
  const Template render = template_for("cpp");
  std::map<std::string, std::string> owners;
  std::vector<File> files;
  for (const Unit& unit : units) {
    const Type& interface = *unit.types.back();
    const auto [owner, is_new] = owners.emplace(headers.path_of(interface.name), interface.name);
    if (!is_new) {
      fail(ErrorCode::BadDefinition, "{} and {} would both be in {}: rename one", owner->second,
           interface.name, owner->first);
    }
    if (name_space == default_namespace) warn_if_it_hides_a_standard_type(interface);
    files.push_back({owner->first, render(headers.describe(unit))});
  }
  return files;
}

}  // namespace rozen::codegen

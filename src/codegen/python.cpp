// Describes units as the data that templates/python.inja lays out. A field may be called `int` or
// `list`, so a stub names every type through a module whose alias starts with an underscore.

#include "codegen/python.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "codegen/structs.hpp"
#include "codegen/template.hpp"
#include "support/report.hpp"
#include "types/kinds.hpp"
#include "types/names.hpp"

namespace rozen::codegen {
namespace {

using nlohmann::json;

bool is_keyword(std::string_view name) {
  constexpr std::string_view keywords =
      " False None True and as assert async await break class continue def del elif else except"
      " finally for from global if import in is lambda nonlocal not or pass raise return try while"
      " with yield ";
  return is_among(keywords, name);
}

/// Empty if only `getattr` reaches it.
std::string attribute_name(const Type& type, const std::string& name) {
  if (!is_keyword(name)) return name;
  return std::ranges::contains(type.fields, name + '_', &Field::name) ? "" : name + '_';
}

/// JSON's strings are Python's too.
std::string docstring(const std::string& comment) {
  return comment.empty() ? "" : json(comment).dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string scalar_type(Kind kind) {
  if (kind == Kind::Bool) return "_b.bool";
  if (kind == Kind::Float32 || kind == Kind::Float64) return "_b.float";
  return width_of(kind) == 0 ? "_b.str" : "_b.int";
}

class Module {
 public:
  void add(const Type& type) {
    json& data = classes_.emplace_back();
    data["name"] = parts_of(type.name).type;
    data["doc"] = docstring(type.comment);
    for (const char* list : {"aliases", "constants", "fields"}) data[list] = json::array();
    std::map<std::string, std::string> parts;
    for (const auto& [name, part] : parts_nested_in(type)) parts[name] = full_name(*part);
    data["is_message"] = !parts.contains("Request") && !parts.contains("Goal");
    if (data["is_message"]) return add_members(type, data);
    for (const auto& [name, part] : parts)
      data["aliases"].push_back({{"name", name}, {"type", part}});
    data["base"] =
        parts.contains("Goal")
            ? formatted("_rozen.ActionType[{}, {}, {}]", parts["Goal"], parts["Result"],
                        parts["Feedback"])
            : formatted("_rozen.ServiceType[{}, {}]", parts["Request"], parts["Response"]);
  }

  json describe() const { return {{"imports", imports_}, {"classes", classes_}}; }

 private:
  std::string full_name(const Type& type) {
    const NameParts parts = parts_of(type.name);
    const std::string alias = formatted("_{}_{}", parts.package, parts.category);
    imports_[alias] = formatted("rozen.msgs.{}.{}", parts.package, parts.category);
    return formatted("{}.{}", alias, parts.type);
  }

  void add_members(const Type& type, json& data) {
    data["base"] = "_rozen.Message";
    for (const Constant& constant : type.constants) {
      data["constants"].push_back({{"name", attribute_name(type, constant.name)},
                                   {"type", scalar_type(constant.kind)},
                                   {"doc", docstring(constant.comment)}});
    }
    for (const Field& field : type.fields) {
      const std::string name = attribute_name(type, field.name);
      if (name.empty()) continue;
      std::string held = field.nested ? full_name(*field.nested) : scalar_type(field.kind);
      std::string taken = field.nested ? held + " | _b.dict[_b.str, _t.Any]" : held;
      const bool is_array =
          field.arity != Arity::Single && !field.nested && width_of(field.kind) != 0;
      if (is_array) {
        held = formatted("_npt.NDArray[_np.{}]", number_name(field.kind));
        taken = "_npt.ArrayLike";
      } else if (field.arity != Arity::Single) {
        held = formatted("_b.list[{}]", held);
        taken = formatted("_t.Sequence[{}]", taken);
      }
      data["fields"].push_back(
          {{"name", name}, {"held", held}, {"taken", taken}, {"doc", docstring(field.comment)}});
    }
  }

  std::map<std::string, std::string> imports_;
  std::vector<json> classes_;
};

}  // namespace

std::vector<File> generate_python(std::span<const Unit> units) {
  std::map<std::string, std::map<std::string, Module>> packages;
  for (const Unit& unit : units) {
    const std::string& name = unit.types.back()->name;
    const NameParts parts = parts_of(name);
    if (is_keyword(parts.package) || is_keyword(parts.type))
      fail(ErrorCode::BadDefinition, "Python cannot import {}: part of its name is a keyword",
           name);
    Module& module = packages[std::string(parts.package)][std::string(parts.category)];
    for (const TypePtr& type : unit.types) module.add(*type);
  }
  const Template render = template_for("python");
  std::vector<File> files;
  for (const auto& [package, modules] : packages) {
    std::string index;
    for (const auto& [category, module] : modules) {
      index += formatted("from . import {0} as {0}\n", category);
      files.push_back(
          {formatted("rozen/msgs/{}/{}.pyi", package, category), render(module.describe())});
    }
    files.push_back({formatted("rozen/msgs/{}/__init__.pyi", package), index});
  }
  return files;
}

}  // namespace rozen::codegen

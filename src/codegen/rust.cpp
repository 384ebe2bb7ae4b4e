// Describes packages as the data that templates/rust.inja lays out. A message may be called
// `String` or `Result`, so every path is absolute.

#include "codegen/rust.hpp"

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "codegen/structs.hpp"
#include "codegen/template.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "support/unicode.hpp"
#include "types/names.hpp"

namespace rozen::codegen {
namespace {

using nlohmann::json;

std::string escaped(std::string_view name) {
  constexpr std::string_view keywords =
      " abstract as async await become box break const continue do dyn else enum extern false final"
      " fn for gen if impl in let loop macro match mod move mut override priv pub ref return static"
      " struct trait true try type typeof unsafe unsized use virtual where while yield ";
  if (is_among(" crate self Self super ", name)) return formatted("{}_", name);
  return formatted("{}{}", is_among(keywords, name) ? "r#" : "", name);
}

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  for (const char32_t character : code_points_of(text)) {
    const bool is_plain =
        character >= ' ' && character <= '~' && character != '"' && character != '\\';
    out += is_plain            ? std::string(1, static_cast<char>(character))
           : character == '\n' ? "\\n"
                               : formatted("\\u{{{:x}}}", static_cast<std::uint32_t>(character));
  }
  return out + '"';
}

std::string primitive(Kind kind) {
  if (kind == Kind::String) return "::std::string::String";
  if (kind == Kind::WString) return "::rozen::WString";
  return kind == Kind::Bool ? "bool"
                            : formatted("{}{}", number_name(kind).front(), 8 * width_of(kind));
}

std::string literal(Kind kind, const Literal& value) {
  return std::visit(
      [&]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::string>) {
          return string_literal(held);
        } else if constexpr (std::is_same_v<T, double>) {
          return std::isfinite(held)
                     ? formatted("{}_{}", held, primitive(kind))
                     : formatted("f64::from_bits({:#x}) as {}", std::bit_cast<std::uint64_t>(held),
                                 primitive(kind));
        } else {
          return formatted("{}", held);
        }
      },
      value);
}

std::string default_of(const Field& field) {
  constexpr std::string_view zero = "::std::default::Default::default()";
  if (!field.default_value)
    return field.arity == Arity::Array ? formatted("::std::array::from_fn(|_| {})", zero)
                                       : std::string(zero);
  std::vector<std::string> elements;
  for (const Literal& element : *field.default_value)
    elements.push_back(literal(field.kind, element) + (width_of(field.kind) == 0 ? ".into()" : ""));
  if (field.arity == Arity::Single) return elements.front();
  return formatted("{}[{}]", field.arity == Arity::Array ? "" : "::std::vec!",
                   join(elements, ", "));
}

/// rustdoc would take a fenced block for a test.
std::vector<std::string> doc_lines(const std::string& comment) {
  std::vector<std::string> lines = comment_lines(comment);
  for (std::string& line : lines) {
    if (line.starts_with(" ```") || line.starts_with(" ~~~")) line.insert(1, "\\");
  }
  return lines;
}

class Source {
 public:
  explicit Source(const std::map<std::string, Package>& all) : all_(all) {}

  json describe() {
    json packages = json::object();
    for (const auto& [name, package] : all_) {
      const auto list = [&](const Type& type, const char* kind) -> json& {
        json& module = packages[escaped(name)][std::string(parts_of(type.name).category)];
        if (module.is_null()) module = {{"structs", json::array()}, {"interfaces", json::array()}};
        return module[kind];
      };
      for (const TypePtr& type : package.structs) list(*type, "structs").push_back(describe(*type));
      for (const auto& [type, parts] : package.interfaces) {
        json data = start_of(*type);
        data["trait"] = parts.size() == 2 ? "Service" : "Action";
        for (const TypePtr& part : parts)
          data["parts"][part->name.substr(type->name.size() + 1)] = full_name(*part);
        list(*type, "interfaces").push_back(data);
      }
    }
    return {{"packages", packages}};
  }

 private:
  std::string full_name(const Type& type) const {
    const NameParts parts = parts_of(type.name);
    return formatted("{}::{}::{}::{}",
                     all_.contains(std::string(parts.package)) ? "super::super" : "::rozen::msgs",
                     escaped(parts.package), parts.category, escaped(parts.type));
  }

  static json start_of(const Type& type) {
    return {{"name", escaped(parts_of(type.name).type)},
            {"comment", doc_lines(type.comment)},
            {"ros_name", string_literal(type.name)},
            {"definition", string_literal(definition_to_embed(type))}};
  }

  json describe(const Type& type) {
    json data = start_of(type);
    data["constants"] = data["fields"] = json::array();
    data["min_size"] = type.min_size;
    data["plain_width"] = widths_.of(type);
    std::set<std::string> constants;
    for (const Constant& constant : type.constants) {
      data["constants"].push_back(
          {{"comment", doc_lines(constant.comment)},
           {"code",
            formatted("{}: {} = {}", unique_name(escaped(constant.name), constants),
                      width_of(constant.kind) == 0 ? "&'static str" : primitive(constant.kind),
                      literal(constant.kind, constant.value))}});
    }
    std::set<std::string> members;
    for (const Field& field : type.fields) {
      const std::string element = field.nested ? full_name(*field.nested) : primitive(field.kind);
      data["fields"].push_back(
          {{"comment", doc_lines(field.comment)},
           {"name", unique_name(escaped(field.name), members)},
           {"label", string_literal(type.name + '.' + field.name)},
           {"type", field.arity == Arity::Single  ? element
                    : field.arity == Arity::Array ? formatted("[{}; {}]", element, field.capacity)
                                                  : formatted("::std::vec::Vec<{}>", element)},
           {"default", default_of(field)},
           {"is_list", field.arity != Arity::Single},
           {"bound", field.arity == Arity::BoundedSequence ? field.capacity : 0},
           {"string_bound", field.string_capacity}});
    }
    return data;
  }

  const std::map<std::string, Package>& all_;
  PlainWidths widths_;
};

}  // namespace

std::vector<File> generate_rust(std::span<const Unit> units) {
  return {{"mod.rs", template_for("rust")(Source(packages_of(units)).describe())}};
}

}  // namespace rozen::codegen

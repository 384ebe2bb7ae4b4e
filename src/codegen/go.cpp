// Describes packages as the data that templates/go.inja lays out.

#include "codegen/go.hpp"

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "codegen/structs.hpp"
#include "codegen/template.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/names.hpp"

namespace rozen::codegen {
namespace {

using nlohmann::json;

std::string package_name(std::string_view name) {
  constexpr std::string_view reserved =
      " break case chan const continue default defer else fallthrough for func go goto if import"
      " interface map package range return select struct switch type var"
      " init internal main testdata vendor ";
  return formatted("{}{}", name, is_among(reserved, name) ? "_" : "");
}

std::string exported(std::string_view name) {
  return static_cast<char>(std::toupper(name.front())) + std::string(name.substr(1));
}

std::string field_name(std::string_view name) {
  std::string joined;
  for (const std::string_view word : split(name, '_'))
    joined += word.empty() ? "_" : exported(word);
  return joined;
}

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    out += is_plain       ? std::string(1, static_cast<char>(byte))
           : byte == '\n' ? "\\n"
                          : formatted("\\x{:02x}", byte);
  }
  return out + '"';
}

std::string primitive(Kind kind) { return width_of(kind) == 0 ? "string" : number_name(kind); }

/// Go's constants have no such values.
bool needs_bits(const Literal& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr && (!std::isfinite(*number) || (*number == 0 && std::signbit(*number)));
}

std::string literal(Kind kind, const Literal& value) {
  if (needs_bits(value))
    return formatted("{}(math.Float64frombits({:#x}))", primitive(kind),
                     std::bit_cast<std::uint64_t>(std::get<double>(value)));
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::string>) {
          return string_literal(held);
        } else {
          return formatted("{}", held);
        }
      },
      value);
}

/// The statements for one struct's methods.
struct Methods {
  std::vector<std::string> defaults, encode, decode;
};

class Source {
 public:
  Source(const std::map<std::string, Package>& all, std::string_view name,
         std::string_view import_path)
      : all_(all), name_(name), import_path_(import_path) {}

  json describe(const Package& package) {
    for (const TypePtr& type : package.structs) own_name(*type);
    json data{{"package", package_name(name_)},
              {"structs", json::array()},
              {"interfaces", json::array()}};
    for (const auto& [type, parts] : package.interfaces) {
      std::vector<std::string> names;
      names.reserve(parts.size());
      for (const TypePtr& part : parts) names.push_back(own_name(*part));
      data["interfaces"].push_back(start_of(*type));
      data["interfaces"].back()["kind"] =
          formatted("{}[{}]", parts.size() == 2 ? "Service" : "Action", join(names, ", "));
    }
    for (const TypePtr& type : package.structs) data["structs"].push_back(describe(*type));
    data["imports"] = imports_;
    return data;
  }

 private:
  static std::string plain_name(const Type& type) { return exported(parts_of(type.name).type); }

  const std::string& own_name(const Type& type) {
    std::string& name = names_[type.name];
    if (name.empty()) name = unique_name(plain_name(type), taken_);
    return name;
  }

  std::string full_name(const Type& type) {
    const std::string package(parts_of(type.name).package);
    if (package == name_) return own_name(type);
    imports_["ros_" + package] = formatted(
        "{}/{}", all_.contains(package) ? import_path_ : standard_go_path, package_name(package));
    return formatted("ros_{}.{}", package, plain_name(type));
  }

  std::string type_of(const Field& field) {
    const std::string element = field.nested ? full_name(*field.nested) : primitive(field.kind);
    return field.arity == Arity::Single  ? element
           : field.arity == Arity::Array ? formatted("[{}]{}", field.capacity, element)
                                         : "[]" + element;
  }

  json start_of(const Type& type) {
    return {{"name", own_name(type)},
            {"comment", comment_lines(type.comment)},
            {"type", formatted("cdr.Type{{Name: {}, Definition: {}}}", string_literal(type.name),
                               string_literal(definition_to_embed(type)))}};
  }

  json describe(const Type& type) {
    json data = start_of(type);
    data["constants"] = data["fields"] = json::array();
    for (const Constant& constant : type.constants) {
      data["constants"].push_back(
          {{"comment", comment_lines(constant.comment)},
           {"code", formatted("{} {} {} = {}", needs_bits(constant.value) ? "var" : "const",
                              unique_name(own_name(type) + '_' + constant.name, taken_),
                              primitive(constant.kind), literal(constant.kind, constant.value))}});
    }
    std::set<std::string> members{"ROSType", "SetDefaults", "EncodeCDR", "DecodeCDR"};
    Methods methods;
    for (const Field& field : type.fields) {
      const std::string name = unique_name(field_name(field.name), members);
      data["fields"].push_back(
          {{"comment", comment_lines(field.comment)}, {"code", name + ' ' + type_of(field)}});
      add_default(field, "m." + name, methods);
      add_codec(field, "m." + name, string_literal(type.name + '.' + field.name), methods);
    }
    if (type.fields.empty()) {
      methods.encode = {"w.Bool(false)"};
      methods.decode = {"r.Bool(new(bool))"};
    } else if (const std::size_t width = widths_.of(type)) {
      methods.encode = {formatted("cdr.Write(w, m, {})", width)};
      methods.decode = {formatted("cdr.Read(r, m, {})", width)};
    }
    data["defaults"] = methods.defaults;
    data["encode"] = methods.encode;
    data["decode"] = methods.decode;
    return data;
  }

  static std::string for_each(const std::string& list, const std::vector<std::string>& body) {
    return formatted("for i := range {} {{\n\t\t{}\n\t}}", list, join(body, "\n\t\t"));
  }

  void add_default(const Field& field, const std::string& member, Methods& methods) {
    if (field.nested && field.arity == Arity::Single)
      methods.defaults.push_back(member + ".SetDefaults()");
    if (field.nested && field.arity == Arity::Array)
      methods.defaults.push_back(for_each(member, {member + "[i].SetDefaults()"}));
    if (!field.default_value) return;
    std::vector<std::string> elements;
    for (const Literal& element : *field.default_value)
      elements.push_back(literal(field.kind, element));
    methods.defaults.push_back(
        field.arity == Arity::Single
            ? formatted("{} = {}", member, elements.front())
            : formatted("{} = {}{{{}}}", member, type_of(field), join(elements, ", ")));
  }

  void add_codec(const Field& field, const std::string& member, const std::string& label,
                 Methods& methods) {
    const bool is_sequence = field.arity != Arity::Single && field.arity != Arity::Array;
    const std::uint64_t bound = field.arity == Arity::BoundedSequence ? field.capacity : 0;
    if (bound != 0)
      methods.encode.push_back(formatted("w.Bound(len({}), {}, {})", member, bound, label));
    if (const std::size_t width = widths_.of_element(field)) {
      methods.encode.push_back(formatted(
          fmt::runtime(is_sequence ? "cdr.WriteSlice(w, {}, {})" : "cdr.Write(w, &{}, {})"), member,
          width));
      methods.decode.push_back(
          is_sequence ? formatted("cdr.ReadSlice(r, &{}, {}, {})", member, width, bound)
                      : formatted("cdr.Read(r, &{}, {})", member, width));
      return;
    }
    if (is_sequence) {
      const std::size_t least = field.nested               ? field.nested->min_size
                                : field.kind == Kind::Bool ? 1
                                                           : 4;
      methods.encode.push_back(formatted("w.Count(len({}))", member));
      methods.decode.push_back(formatted("cdr.Resize(r, &{}, {}, {})", member, least, bound));
    }
    const std::string element = field.arity == Arity::Single ? member : member + "[i]";
    const std::string_view kind = field.kind == Kind::Bool      ? "Bool"
                                  : field.kind == Kind::WString ? "WString"
                                                                : "String";
    std::vector<std::string> encode;
    if (field.string_capacity != 0) {
      encode.push_back(formatted("w.Bound({}({}), {}, {})",
                                 field.kind == Kind::WString ? "cdr.Units" : "len", element,
                                 field.string_capacity, label));
    }
    encode.push_back(field.nested ? element + ".EncodeCDR(w)"
                                  : formatted("w.{}({})", kind, element));
    const std::string decode =
        field.nested ? element + ".DecodeCDR(r)" : formatted("r.{}(&{})", kind, element);
    methods.encode.push_back(field.arity == Arity::Single ? join(encode, "\n\t")
                                                          : for_each(member, encode));
    methods.decode.push_back(field.arity == Arity::Single ? decode : for_each(member, {decode}));
  }

  const std::map<std::string, Package>& all_;
  const std::string_view name_;
  const std::string_view import_path_;
  std::map<std::string, std::string> names_;
  std::set<std::string> taken_;
  std::map<std::string, std::string> imports_;
  PlainWidths widths_;
};

}  // namespace

std::vector<File> generate_go(std::span<const Unit> units, std::string_view import_path) {
  if (import_path.empty() || string_literal(import_path).contains('\\') ||
      import_path.contains(' '))
    fail(ErrorCode::InvalidArgument, "'{}' cannot be a Go import path", printable(import_path));
  const Template render = template_for("go");
  const auto packages = packages_of(units);
  std::vector<File> files;
  files.reserve(packages.size());
  for (const auto& [name, package] : packages)
    files.push_back({package_name(name) + "/types.go",
                     render(Source(packages, name, import_path).describe(package))});
  return files;
}

}  // namespace rozen::codegen

#include <algorithm>
#include <array>
#include <cmath>
#include <iostream>
#include <memory>
#include <set>

#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "rozen/text.hpp"
#include "rozen/type_difference.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/literal.hpp"
#include "types/names.hpp"
#include "types/outline.hpp"
#include "types/standard.hpp"

namespace rozen::cli {
namespace {

struct Category {
  std::string_view name;
  std::string_view heading;
  std::string_view flag;
};

constexpr std::array<Category, 3> categories{{{"msg", "Messages", "-m,--only-msgs"},
                                              {"srv", "Services", "-s,--only-srvs"},
                                              {"action", "Actions", "-a,--only-actions"}}};

struct Arguments {
  std::array<bool, categories.size()> only{};
  std::string package;
  std::string type;
  std::vector<std::string> types;
  bool all_comments = false;
  bool no_comments = false;
  bool no_quotes = false;
  std::string other_type;
  std::string from;
  std::string to;
};

Registry registry_of(const Common& common) {
  return Registry(endpoint::registry_options_of(common.options));
}

struct Group {
  Category category;
  std::vector<std::string> names{};
};

/// The interfaces that can be read, of each category that was asked for.
std::vector<Group> listing(const Arguments& arguments, const Common& common) {
  const Registry registry = registry_of(common);
  std::vector<std::string> readable;
  std::ranges::set_intersection(registry.interfaces(arguments.package),
                                registry.names(arguments.package), std::back_inserter(readable));
  std::vector<Group> groups;
  for (std::size_t i = 0; i < categories.size(); ++i) {
    if (!arguments.only.at(i) && std::ranges::count(arguments.only, true) != 0) continue;
    Group& group = groups.emplace_back(Group{categories.at(i)});
    for (const std::string& name : readable) {
      if (parts_of(name).category == group.category.name) group.names.push_back(name);
    }
  }
  return groups;
}

Exit list(const Arguments& arguments, const Common& common) {
  const bool headed = arguments.package.empty();
  for (const auto& [category, names] : listing(arguments, common)) {
    if (headed && !common.json) print_line(formatted("{}:", category.heading));
    for (const std::string& name : names) {
      print_line(common.json ? formatted(R"({{"type":"{}","kind":"{}"}})", name, category.name)
                             : (headed ? "    " : "") + name);
    }
  }
  return Exit::Done;
}

Exit packages(const Arguments& arguments, const Common& common) {
  std::set<std::string> found;
  for (const Group& group : listing(arguments, common)) {
    for (const std::string& name : group.names) found.emplace(parts_of(name).package);
  }
  for (const std::string& name : found) {
    print_line(common.json ? formatted(R"({{"package":"{}"}})", name) : name);
  }
  return Exit::Done;
}

std::string json_value(const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return json_string(*text);
  if (const auto* number = std::get_if<double>(&value); number && !std::isfinite(*number)) {
    return json_string(std::isnan(*number) ? "NaN" : *number > 0 ? "Infinity" : "-Infinity");
  }
  return literal_text(value);
}

std::string json_field(const Field& field) {
  std::string json = formatted(R"({{"name":"{}","type":"{}")", field.name, type_text(field));
  if (!field.default_value) return json + "}";
  std::vector<std::string> elements;
  for (const Literal& element : *field.default_value) elements.push_back(json_value(element));
  const std::string list = join(elements, ",");
  return formatted(R"({},"default":{}}})", json,
                   field.arity == Arity::Single ? list : "[" + list + "]");
}

std::string json_type(const Type& type, const std::string& definition) {
  std::vector<std::string> fields;
  std::ranges::transform(type.fields, std::back_inserter(fields), json_field);
  std::vector<std::string> constants;
  std::ranges::transform(type.constants, std::back_inserter(constants), [](const Constant& one) {
    return formatted(R"({{"name":"{}","type":"{}","value":{}}})", one.name,
                     type_text({.kind = one.kind}), json_value(one.value));
  });
  return formatted(R"({{"type":"{}","hash":"{}","fields":[{}],"constants":[{}],"definition":{}}})",
                   type.name, type.hash, join(fields, ","), join(constants, ","),
                   json_string(definition));
}

Exit show(const Arguments& arguments, const Common& common) {
  if (arguments.all_comments && arguments.no_comments) {
    fail(ErrorCode::InvalidArgument, "give either --all-comments or --no-comments");
  }
  std::string name = arguments.type;
  if (name == "-") std::getline(std::cin, name);
  const Registry registry = registry_of(common);
  const TypePtr type = registry.get(trim(name));
  const Comments comments = arguments.all_comments  ? Comments::All
                            : arguments.no_comments ? Comments::None
                                                    : Comments::Outermost;
  const std::string text = outline(registry, type, comments);
  print(common.json ? json_type(*type, text) + "\n" : text);
  return Exit::Done;
}

Exit proto(const Arguments& arguments, const Common& common) {
  TypePtr type = registry_of(common).get(arguments.type);
  // What one sends to a service or an action is its first part.
  type = parts_in_file(type).front();
  const TextCodec codec(type, common.options.limits);
  const Payload defaults = codec.encode("{}");
  if (common.json) {
    print_line(codec.to_json(defaults));
  } else {
    print_line(formatted("{0}{1}{0}", arguments.no_quotes ? "" : "\"", codec.to_yaml(defaults)));
  }
  return Exit::Done;
}

Exit hash(const Arguments& arguments, const Common& common) {
  const Registry registry = registry_of(common);
  for (const std::string& name : arguments.types.empty() ? registry.names() : arguments.types) {
    const TypePtr type = registry.get(name);
    print_line(common.json ? formatted(R"({{"type":"{}","hash":"{}"}})", type->name, type->hash)
                           : formatted("{}\t{}", type->name, type->hash));
  }
  return Exit::Done;
}

/// `source` is a hash, a distro or a folder, or empty for the common options alone.
TypePtr layout_from(const std::string& source, const std::string& name, const Common& common) {
  RegistryOptions options = endpoint::registry_options_of(common.options);
  if (source.starts_with("RIHS01_")) {
    if (TypePtr type = Registry(options).find(canonical_type_name(name), source)) return type;
    fail(ErrorCode::UnknownType,
         "no layout of {} has the hash {}: add its folder with --interfaces", name, source);
  }
  const auto* distro =
      std::ranges::find(all_distros, source, [](Distro one) { return to_string(one); });
  if (distro != all_distros.end()) {
    options.distro = *distro;
  } else if (!source.empty()) {
    options.folders.insert(options.folders.begin(), source);
  }
  return Registry(options).get(name);
}

/// Without the types that ROS derives, in which each change would show again.
Type as_stated(const TypePtr& type) {
  Type stated = *type;
  if (const std::size_t parts = parts_in_file(type).size(); parts > 1) stated.fields.resize(parts);
  return stated;
}

std::string json_or_null(const std::string& text) {
  return text.empty() ? "null" : json_string(text);
}

Exit diff(const Arguments& arguments, const Common& common) {
  if (arguments.other_type.empty() && arguments.from.empty() && arguments.to.empty()) {
    fail(ErrorCode::InvalidArgument, "give a second type, or --from or --to, to compare with");
  }
  const std::string& other = arguments.other_type.empty() ? arguments.type : arguments.other_type;
  const TypePtr first = layout_from(arguments.from, arguments.type, common);
  const auto found =
      differences(as_stated(first), as_stated(layout_from(arguments.to, other, common)));
  if (found.empty() && !common.json) print_line("The fields are the same.");
  for (const auto& [change, path, before, after] : found) {
    if (common.json) {
      print_line(formatted(R"({{"change":"{}","path":"{}","before":{},"after":{}}})",
                           to_string(change), path, json_or_null(before), json_or_null(after)));
    } else if (change == Difference::Change::Retyped) {
      print_line(formatted("{:<9} {}: {} -> {}", to_string(change), path, before, after));
    } else {
      print_line(formatted("{:<9} {}: {}{}", to_string(change), path,
                           after.empty() ? before : after,
                           change == Difference::Change::Repeated ? ", changed as above" : ""));
    }
  }
  return Exit::Done;
}

}  // namespace

void declare_interface(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  Command interface = root.verb("interface", "Show message, service and action types");
  const auto verb = [&](const std::string& name, const std::string& description,
                        Exit (*action)(const Arguments&, const Common&)) {
    Command command = interface.verb(name, description);
    command.runs([arguments, action](const Common& common) { return action(*arguments, common); });
    return command;
  };
  const auto with_categories = [&](Command command) {
    for (std::size_t i = 0; i < categories.size(); ++i) {
      command.flag(std::string(categories.at(i).flag), &arguments->only.at(i),
                   formatted("{} only", categories.at(i).heading));
    }
    return command;
  };

  with_categories(verb("list", "List all types", list)).example("rozen interface list -s");
  with_categories(verb("package", "List the types of one package", list))
      .required("package", &arguments->package, "Such as std_msgs")
      .example("rozen interface package sensor_msgs");
  with_categories(verb("packages", "List the packages that have types", packages))
      .example("rozen interface packages --interfaces ~/robot_ws");
  verb("show", "Print a type's definition", show)
      .required("type", &arguments->type, "Such as std_msgs/msg/String; - reads it from stdin")
      .flag("--all-comments", &arguments->all_comments, "Those of nested types too")
      .flag("--no-comments", &arguments->no_comments, "Leave out comments and blank lines")
      .example("rozen interface show geometry_msgs/msg/Twist");
  verb("proto", "Print a message, request or goal with its defaults", proto)
      .required("type", &arguments->type, "Such as std_msgs/msg/String")
      .flag("--no-quotes", &arguments->no_quotes, "Leave out the outer quotes")
      .example("rozen interface proto geometry_msgs/msg/Twist");
  verb("hash", "Print type hashes", hash)
      .argument("type", &arguments->types, "[every known type]")
      .example("rozen interface hash std_msgs/msg/String");
  verb("diff", "List the fields in which two layouts differ", diff)
      .required("type", &arguments->type, "Such as sensor_msgs/msg/Range")
      .argument("other", &arguments->other_type, "The type to compare it with [the same]")
      .argument("--from", &arguments->from, "Where the first is from: a distro, a folder or a hash")
      .argument("--to", &arguments->to, "Where the second is from")
      .example("rozen interface diff sensor_msgs/msg/Range --from humble --to jazzy");
}

}  // namespace rozen::cli

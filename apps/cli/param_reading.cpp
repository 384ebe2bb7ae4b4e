#include <algorithm>
#include <array>
#include <regex>

#include "inspect/as_json.hpp"
#include "inspect/python_text.hpp"
#include "output.hpp"
#include "param_command.hpp"
#include "rozen/parameter_text.hpp"
#include "service_request.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

using inspect::to_python;

/// As ros2 spells it.
std::string type_text(ParameterType type) {
  std::string name(name_of(type));
  return name.starts_with("bool") ? name.insert(4, "ean") : name;
}

std::regex compiled(const std::string& filter) try {
  return std::regex(filter);
} catch (const std::regex_error& error) {
  fail(ErrorCode::InvalidArgument, "--filter is not a regular expression: {}", error.what());
}

void list_node(const ParameterClient& client, const std::string& node, const std::regex& filter,
               const ParamArguments& arguments, bool json) {
  std::vector<std::string> names = client.list(arguments.prefixes).names;
  std::erase_if(names, [&](const std::string& name) {
    // std::regex recurses for each character.
    return !std::regex_search(name.substr(0, 1024), filter, std::regex_constants::match_continuous);
  });
  std::ranges::sort(names);
  const auto descriptors = arguments.types ? of_declared([&] { return client.describe(names); })
                                           : std::vector<ParameterDescriptor>();
  if (!json && arguments.node.empty() && !names.empty()) print_line(printable(node) + ':');
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string type;
    if (arguments.types) {
      type = json ? formatted(R"(,"type":"{}")", name_of(descriptors[i].type))
                  : formatted(" (type: {})", type_text(descriptors[i].type));
    }
    print_line(json ? formatted(R"({{"node":{},"name":{}{}}})", json_string(node),
                                json_string(names[i]), type)
                    : "  " + printable(names[i]) + type);
  }
}

void print_descriptor(const std::string& name, const ParameterDescriptor& descriptor) {
  const auto line = [](std::string_view label, const std::string& text) {
    if (!text.empty()) print_line(formatted("{}: {}", label, printable(text)));
  };
  const auto range_lines = [&](const auto& range) {
    if (!range) return;
    line("    Min value", to_python(range->from));
    line("    Max value", to_python(range->to));
    if (range->step != 0)
      line("    Step", to_python(static_cast<decltype(range->from)>(range->step)));
  };
  line("Parameter name", name);
  line("  Type", type_text(descriptor.type));
  line("  Description", descriptor.description);
  print_line("  Constraints:");
  if (descriptor.read_only) line("    Read only", "true");
  range_lines(descriptor.double_range);
  range_lines(descriptor.integer_range);
  line("    Additional constraints", descriptor.constraints);
}

}  // namespace

Exit list_parameters(const ParamArguments& arguments, const Common& common) {
  const std::regex filter = compiled(arguments.filter);
  if (!arguments.node.empty()) {
    const NodeParameters of(arguments, common);
    list_node(of.client, of.node, filter, arguments, common.json);
    return Exit::Done;
  }
  inspect::Inspector inspector(common.options);
  auto nodes = names_of(inspector, inspect::NameKind::Node, arguments.hidden);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  Exit exit = Exit::Done;
  for (const std::string& node : nodes) try {
      if (inspector.others(node + "/list_parameters", EntityKind::Service).empty()) continue;
      list_node(inspector.node().parameter_client(node), node, filter, arguments, common.json);
    } catch (const Error& error) {
      print_error(error.what());
      exit = Exit::Failed;
    }
  return exit;
}

Exit get_parameter(const ParamArguments& arguments, const Common& common) {
  constexpr std::array labels{"",
                              "Boolean value is",
                              "Integer value is",
                              "Double value is",
                              "String value is",
                              "Byte values are",
                              "Boolean values are",
                              "Integer values are",
                              "Double values are",
                              "String values are"};
  const NodeParameters of(arguments, common);
  const ParameterValue value = of_declared([&] { return of.client.get(arguments.parameter); });
  if (common.json) {
    print_line(formatted(R"({{"name":{},"type":"{}","value":{}}})",
                         json_string(arguments.parameter), name_of(value.type()), to_json(value)));
  } else if (arguments.hide_type) {
    print_line(to_python(value));
  } else if (value.type() == ParameterType::NotSet) {
    print_line("Parameter not set.");
  } else {
    print_line(
        formatted("{}: {}", labels.at(static_cast<std::size_t>(value.type())), to_python(value)));
  }
  return Exit::Done;
}

Exit describe_parameters(const ParamArguments& arguments, const Common& common) {
  const NodeParameters of(arguments, common);
  const auto descriptors = of_declared([&] { return of.client.describe(arguments.parameters); });
  for (std::size_t i = 0; i < descriptors.size(); ++i) {
    const std::string& name = arguments.parameters[i];
    if (common.json) {
      print_line(
          inspect::to_json(descriptors[i]).insert(1, R"("name":)" + json_string(name) + ','));
    } else {
      print_descriptor(name, descriptors[i]);
    }
  }
  return Exit::Done;
}

Exit dump_node(const ParamArguments& arguments, const Common& common) {
  const NodeParameters of(arguments, common);
  const std::vector<Parameter> all = of_declared([&] { return of.client.get_all(); });
  if (!common.json) {
    print(dump_parameters(of.node, all));
    return Exit::Done;
  }
  std::vector<std::string> members;
  for (const auto& [name, value] : all) {
    if (value.type() != ParameterType::NotSet)
      members.push_back(json_string(name) + ':' + to_json(value));
  }
  print_line(formatted(R"({{{}:{{"ros__parameters":{{{}}}}}}})", json_string(of.node),
                       join(members, ",")));
  return Exit::Done;
}

}  // namespace rozen::cli

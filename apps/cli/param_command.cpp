#include "param_command.hpp"

#include <memory>

#include "commands.hpp"
#include "inspect/parameter_edit.hpp"
#include "output.hpp"
#include "rozen/parameter_text.hpp"
#include "service_request.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

/// `success` goes to stdout and `failure` to stderr, each with the node's reason.
Exit report(const std::string& name, const SetResult& result, std::string_view success,
            std::string_view failure, bool json) {
  const std::string text = formatted("{}{}{}", result.successful ? success : failure,
                                     result.reason.empty() ? "" : ": ", result.reason);
  if (json) {
    try_print_line(formatted(R"({{"name":{},"successful":{},"reason":{}}})", json_string(name),
                             result.successful, json_string(result.reason)));
  } else if (result.successful) {
    try_print_line(printable(text));
  }
  if (!result.successful) print_error(text);
  return result.successful ? Exit::Done : Exit::Failed;
}

/// Throws, with the nearest name, if the node would not take this one.
ParameterDescriptor descriptor_of(const NodeParameters& of, const std::string& name) {
  return of_declared([&] { return of.client.describe({name}).front(); });
}

Exit set(const ParamArguments& arguments, const Common& common) {
  const std::vector<std::string>& words = arguments.values;
  if (words.size() % 2 == 0)
    fail(ErrorCode::InvalidArgument, "'{}' has no value; quote a value that has spaces",
         words.back());
  if (std::ranges::contains(words, ""))
    fail(ErrorCode::InvalidArgument, R"(the value is empty: write "''" for an empty string)");
  const NodeParameters of(arguments, common);
  std::vector<Parameter> wanted;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::string& name = i == 0 ? arguments.parameter : words[i - 1];
    wanted.push_back({name, inspect::parameter_from_text(words[i], descriptor_of(of, name))});
  }
  if (arguments.atomic) of.client.set_atomically(wanted);
  const auto results =
      arguments.atomic ? std::vector(wanted.size(), SetResult{true}) : of.client.set_each(wanted);
  Exit exit = Exit::Done;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const std::string which = wanted.size() > 1 ? " " + wanted[i].name : "";
    exit = std::max(
        exit, report(wanted[i].name, results.at(i), formatted("Set parameter{} successful", which),
                     formatted("Setting parameter{} failed", which), common.json));
  }
  return exit;
}

Exit remove(const ParamArguments& arguments, const Common& common) {
  const NodeParameters of(arguments, common);
  const std::string& name = arguments.parameter;
  descriptor_of(of, name);
  return report(name, of.client.set_each({{name, {}}}).front(), "Deleted parameter successfully",
                "Deleting parameter failed", common.json);
}

Exit load(const ParamArguments& arguments, const Common& common) {
  auto all = load_parameter_file(arguments.file, {.nesting = common.options.limits.value_nesting});
  if (arguments.no_wildcard)
    std::erase_if(all, [](const auto& one) { return one.node.find('*') != std::string::npos; });
  const NodeParameters of(arguments, common);
  auto wanted = overrides_for(of.node, all);
  if (wanted.empty() && !all.empty()) {
    std::vector<std::string> nodes(all.size());
    std::ranges::transform(all, nodes.begin(), &ParameterOverride::node);
    fail(ErrorCode::NotFound, "{} sets nothing for {}; the nearest node in it is {}",
         arguments.file, of.node, nearest(of.node, nodes));
  }
  const auto loaded = inspect::load_parameters(of.client, std::move(wanted), arguments.partial);
  if (loaded.empty()) fail(ErrorCode::NotFound, "{} sets nothing for {}", arguments.file, of.node);
  Exit exit = Exit::Done;
  for (const auto& one : loaded) {
    exit = std::max(
        exit, report(one.name, one.result, formatted("Set parameter {} successful", one.name),
                     formatted("{}: Set parameter {} failed", one.origin, one.name), common.json));
  }
  return exit;
}

}  // namespace

NodeParameters::NodeParameters(const ParamArguments& arguments, const Common& common)
    : inspector(common.options),
      node(await_node(inspector, arguments.node, arguments.timeout)),
      client(inspector.node().parameter_client(
          node, {.timeout = duration_of(arguments.reply_timeout.value_or(
                     std::max(arguments.timeout.value_or(0), 10.0)))})) {
  check_reply_timeout(arguments.reply_timeout);
}

void declare_param(Command& root) {
  const auto arguments = std::make_shared<ParamArguments>();
  Command param = root.verb("param", "Read and set parameters");
  const auto verb = [&](const std::string& name, const std::string& description,
                        std::string_view example, auto run) {
    Command command = param.verb(name, description);
    if (name == "list") {
      command.argument("node", &arguments->node, "Such as /demo_robot [all]");
    } else {
      command.required("node", &arguments->node, "Such as /demo_robot");
    }
    command.flag("--include-hidden-nodes", &arguments->hidden, "Hidden ones too")
        .argument("--timeout", &arguments->timeout, "Seconds to wait for the node [1]")
        .argument("--service-timeout", &arguments->reply_timeout, "And for each reply [10]")
        .example(formatted("rozen param {} /demo_robot {}", name, example))
        .runs([arguments, run](const Common& common) { return run(*arguments, common); });
    return command;
  };
  verb("list", "List parameters", "--param-type", list_parameters)
      .argument("--filter", &arguments->filter,
                "Only names that start with this regular expression")
      .argument("--param-prefixes", &arguments->prefixes,
                "Only those under this prefix; repeatable")
      .flag("--param-type", &arguments->types, "With their types");
  verb("get", "Print a parameter", "speed", get_parameter)
      .required("parameter", &arguments->parameter, "Its name")
      .flag("--hide-type", &arguments->hide_type, "Only the value");
  verb("set", "Set a parameter", "speed 0.8", set)
      .required("parameter", &arguments->parameter, "Its name")
      .required("value", &arguments->values,
                "YAML, such as -1.5, true, text or [1, 2]; then any more names and values")
      .flag("--atomic", &arguments->atomic, "Set all or none");
  verb("describe", "Show the type and constraints of parameters", "speed", describe_parameters)
      .required("parameter", &arguments->parameters, "Their names");
  verb("delete", "Undeclare a parameter that has no fixed type", "note", remove)
      .required("parameter", &arguments->parameter, "Its name");
  verb("dump", "Print a node's parameters as a parameter file", "> robot.yaml", dump_node)
      .flag("--print", &arguments->print, "No effect: that is the default");
  verb("load", "Set all that a parameter file has for a node, or nothing", "robot.yaml", load)
      .required("file", &arguments->file, "A parameter file")
      .flag("--no-use-wildcard", &arguments->no_wildcard,
            "Leave out what is under /** and the like")
      .flag("--partial", &arguments->partial, "Set those that the node accepts, as ros2 does");
}

}  // namespace rozen::cli

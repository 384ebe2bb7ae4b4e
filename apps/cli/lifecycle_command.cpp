#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "output.hpp"
#include "rozen/lifecycle.hpp"
#include "service_request.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using inspect::Inspector;

struct Arguments {
  std::string node;
  std::string transition;
  std::optional<double> timeout;
  bool hidden = false;
  bool count = false;
  bool all = false;
};

LifecycleClient client_of(Inspector& inspector, const std::string& node,
                          const Arguments& arguments) {
  check_reply_timeout(arguments.timeout);
  return {inspector.node(), node, {.timeout = duration_of(arguments.timeout.value_or(30))}};
}

std::string managed_node(Inspector& inspector, const Arguments& arguments) {
  std::string node = await_node(inspector, arguments.node, arguments.timeout);
  // A node announces itself before its services.
  if (wait_for(inspector, inspect::NameKind::Service, node + "/get_state", std::chrono::seconds(1)))
    return node;
  const auto managed = managed_nodes(inspector, false);
  fail(ErrorCode::NotFound, "{} has no lifecycle; {}", node,
       managed.empty() ? "no node has one"
                       : "the nearest node that has is " + nearest(node, managed));
}

std::string json_of(const LifecycleLabel& label) {
  return formatted(R"({{"id":{},"label":{}}})", label.id, json_string(label.label));
}

std::string text_of(const LifecycleLabel& label) {
  return formatted("{} [{}]", printable(label.label), label.id);
}

Exit nodes(const Arguments& arguments, const Common& common) {
  const auto names = managed_nodes(Inspector(common.options), arguments.hidden);
  if (arguments.count) {
    print_line(std::to_string(names.size()));
    return Exit::Done;
  }
  for (const std::string& name : names)
    print_line(common.json ? formatted(R"({{"name":{}}})", json_string(name)) : printable(name));
  return Exit::Done;
}

Exit list(const Arguments& arguments, const Common& common) {
  Inspector inspector(common.options);
  const auto client = client_of(inspector, managed_node(inspector, arguments), arguments);
  for (const auto& [transition, start, goal] :
       arguments.all ? client.all_transitions() : client.transitions()) {
    print_line(common.json ? formatted(R"({{"transition":{},"start":{},"goal":{}}})",
                                       json_of(transition), json_of(start), json_of(goal))
                           : formatted("- {}\n\tStart: {}\n\tGoal: {}", text_of(transition),
                                       printable(start.label), printable(goal.label)));
  }
  return Exit::Done;
}

Exit get(const Arguments& arguments, const Common& common) {
  Inspector inspector(common.options);
  const bool of_all = arguments.node.empty();
  Exit exit = Exit::Done;
  for (const std::string& node : of_all ? managed_nodes(inspector, arguments.hidden)
                                        : std::vector{managed_node(inspector, arguments)})
    try {
      const LifecycleLabel state = client_of(inspector, node, arguments).state();
      print_line(common.json
                     ? formatted(R"({{"node":{},"state":{}}})", json_string(node), json_of(state))
                     : (of_all ? printable(node) + ": " : "") + text_of(state));
    } catch (const Error& error) {
      if (!of_all) throw;
      print_error(error.what());
      exit = Exit::Failed;
    }
  return exit;
}

Exit set(const Arguments& arguments, const Common& common) {
  Inspector inspector(common.options);
  const std::string node = managed_node(inspector, arguments);
  const auto client = client_of(inspector, node, arguments);
  bool has_succeeded = false;
  try {
    has_succeeded = client.change(arguments.transition);
  } catch (const Error& error) {
    // That depends on the node's state, so it is not wrong usage.
    if (error.code() == ErrorCode::InvalidArgument) throw Error(ErrorCode::Refused, error.what());
    throw;
  }
  if (common.json) {
    try_print_line(formatted(R"({{"node":{},"successful":{}}})", json_string(node), has_succeeded));
  } else if (has_succeeded) {
    print_line("Transitioning successful");
  }
  if (has_succeeded) return Exit::Done;
  print_error("Transitioning failed");
  fail(ErrorCode::Refused, "{0} is now {1}; `rozen log {0}` may say why", node,
       client.state().label);
}

}  // namespace

void declare_lifecycle(Command& root) {
  const auto arguments = std::make_shared<Arguments>();
  const auto action = [&](auto run) {
    return [arguments, run](const Common& common) { return run(*arguments, common); };
  };
  Command lifecycle = root.verb("lifecycle", "Show and change the states of managed nodes");
  lifecycle.verb("nodes", "List the nodes that have a lifecycle")
      .flag("-a,--all", &arguments->hidden, "Hidden ones too")
      .flag("-c,--count-nodes", &arguments->count, "Only their number")
      .example("rozen lifecycle nodes")
      .runs(action(nodes));
  const auto verb = [&](const std::string& name, const std::string& description) {
    Command command = lifecycle.verb(name, description);
    command.flag("--include-hidden-nodes", &arguments->hidden, "Hidden ones too")
        .argument("--timeout", &arguments->timeout,
                  "Seconds to wait for the node [1], and for its reply [30]");
    return command;
  };
  verb("list", "List the transitions that a node can make now")
      .required("node", &arguments->node, "Such as /camera")
      .flag("-a,--all", &arguments->all, "Those of every state")
      .example("rozen lifecycle list /camera")
      .runs(action(list));
  verb("get", "Print the state of a node")
      .argument("node", &arguments->node, "Such as /camera [all]")
      .example("rozen lifecycle get /camera")
      .runs(action(get));
  verb("set", "Take a node through a transition")
      .required("node", &arguments->node, "Such as /camera")
      .required("transition", &arguments->transition, "Its label or number")
      .example("rozen lifecycle set /camera deactivate")
      .runs(action(set));
}

}  // namespace rozen::cli

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

struct ListArguments {
  bool all = false;
  bool count = false;
};

Exit list(const ListArguments& arguments, const Common& common) {
  const auto nodes = inspect::Inspector(common.options).nodes(arguments.all);
  if (arguments.count) {
    print_line(std::to_string(nodes.size()));
    return Exit::Done;
  }
  if (const auto twin = std::ranges::adjacent_find(nodes, {}, &Entity::node); twin != nodes.end()) {
    warn("several nodes are named {}, which can have unintended effects", twin->node());
  }
  for (const Entity& node : nodes) {
    print_line(common.json ? formatted(R"({{"name":{},"enclave":{},"session":{}}})",
                                       json_string(node.node()), json_string(node.enclave),
                                       json_string(node.session))
                           : printable(node.node()));
  }
  return Exit::Done;
}

struct InfoArguments {
  std::string node;
  bool hidden = false;
};

Exit info(const InfoArguments& arguments, const Common& common) {
  const auto node =
      node_details(inspect::Inspector(common.options), arguments.node, arguments.hidden);
  if (node.count > 1) warn("{} nodes are named {}, and are shown as one", node.count, node.name);
  if (common.json) {
    print_line(to_json(node));
    return Exit::Done;
  }
  print_line(printable(node.name));
  for (const auto& [heading, uses] : {std::pair("Subscribers", &node.subscriptions),
                                      {"Publishers", &node.publishers},
                                      {"Service Servers", &node.servers},
                                      {"Service Clients", &node.clients},
                                      {"Action Servers", &node.action_servers},
                                      {"Action Clients", &node.action_clients}}) {
    std::vector<std::string> lines;
    for (const inspect::Use& use : *uses)
      lines.push_back(printable(formatted("    {}: {}", use.name, join(use.types, ", "))));
    print_line(formatted("  {}:\n{}", heading, join(lines, "\n")));
  }
  return Exit::Done;
}

}  // namespace

void declare_node(Command& root) {
  auto arguments = std::make_shared<ListArguments>();
  Command node = root.verb("node", "Show nodes");
  node.verb("list", "List the nodes")
      .flag("-a,--all", &arguments->all, "Hidden ones too")
      .flag("-c,--count-nodes", &arguments->count, "Only their number")
      .example("rozen node list --connect robot.local")
      .runs([arguments](const Common& common) { return list(*arguments, common); });
  auto about = std::make_shared<InfoArguments>();
  node.verb("info", "Show a node's topics, services and actions")
      .required("node", &about->node, "Such as /demo_robot")
      .flag("--include-hidden", &about->hidden, "Hidden ones too")
      .example("rozen node info /demo_robot")
      .runs([about](const Common& common) { return info(*about, common); });
}

}  // namespace rozen::cli

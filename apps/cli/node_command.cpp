#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/inspector.hpp"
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

}  // namespace

void declare_node(Command& root) {
  auto arguments = std::make_shared<ListArguments>();
  root.verb("node", "Show nodes")
      .verb("list", "List the nodes")
      .flag("-a,--all", &arguments->all, "Hidden ones too")
      .flag("-c,--count-nodes", &arguments->count, "Only their number")
      .example("rozen node list --connect robot.local")
      .runs([arguments](const Common& common) { return list(*arguments, common); });
}

}  // namespace rozen::cli

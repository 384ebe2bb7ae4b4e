#include <memory>

#include "commands.hpp"
#include "graph_formats.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string format = "text";
  bool all = false;
  bool watch = false;
};

void watch(inspect::Inspector& inspector, bool all, bool json) {
  const Interrupt interrupt(inspector);
  const Handle changes = inspector.node().watch_graph([&](const Entity& entity, bool present) {
    if (const auto role = inspect::role_of(inspector, entity, all))
      print(json ? change_as_json(*role, present) : change_as_text(*role, present));
  });
  inspector.spin_for(forever);
}

Exit show(const Arguments& arguments, const Common& common) {
  if (arguments.format != "text" && (common.json || arguments.watch)) {
    fail(ErrorCode::InvalidArgument, "give --format {} or {}, not both", arguments.format,
         common.json ? "--json" : "--watch");
  }
  inspect::Inspector inspector(common.options);
  if (arguments.watch) {
    watch(inspector, arguments.all, common.json);
    return Exit::Done;
  }
  const inspect::Topology graph = inspect::topology_of(inspector, arguments.all);
  if (arguments.format == "text") {
    print(common.json ? graph_as_json(graph) : graph_as_text(graph));
  } else {
    print(arguments.format == "dot" ? graph_as_dot(graph) : graph_as_mermaid(graph));
  }
  return Exit::Done;
}

}  // namespace

void declare_graph(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  root.verb("graph", "Show who talks to whom")
      .choice("--format", &arguments->format, {"text", "dot", "mermaid"}, "[text]")
      .flag("-a,--all", &arguments->all, "With what is hidden, and what every node has")
      .flag("-w,--watch", &arguments->watch, "Print a line for each thing that comes or goes")
      .example("rozen graph --format dot | dot -Tsvg > graph.svg")
      .runs([arguments](const Common& common) { return show(*arguments, common); });
}

}  // namespace rozen::cli

#include <memory>

#include "commands.hpp"
#include "findings.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string name;
  std::optional<double> timeout;
};

Exit examine(const Arguments& arguments, const Common& common) try {
  const std::string name =
      arguments.name.empty() ? "" : inspect::Inspector::resolve(arguments.name);
  inspect::Inspector inspector(common.options);
  const auto findings = name.empty()
                            ? diagnose(inspector)
                            : diagnose(inspector, name, duration_of(arguments.timeout.value_or(2)));
  if (findings.empty() && !common.json) {
    print_line(name.empty()
                   ? formatted("No problem found. Nodes: {}, topics: {}",
                               inspector.nodes(false).size(), inspector.topics(false).size())
                   : formatted("No problem found on {}", name));
  }
  return report(findings, common);
} catch (const Error& error) {
  if (error.code() != ErrorCode::NoRouter) throw;
  return report({inspect::no_router_finding(error)}, common);
}

}  // namespace

void declare_doctor(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  root.verb("doctor", "Say why data does not flow, and what to do")
      .argument("topic", &arguments->name,
                "A topic, service or action; without one, the whole graph")
      .argument("--timeout", &arguments->timeout, "Seconds to wait for a message on the topic [2]")
      .example("rozen doctor /scan --connect robot.local")
      .runs([arguments](const Common& common) { return examine(*arguments, common); });
}

}  // namespace rozen::cli

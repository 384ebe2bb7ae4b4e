#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "inspect/diagnosis.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using inspect::Finding;

struct Arguments {
  std::string name;
  std::optional<double> timeout;
};

std::string text_of(const Finding& finding) {
  return formatted("{} [{}] {}: {}\n  {}", finding.blocks ? "error" : "warning", finding.code,
                   printable(finding.subject), printable(finding.message),
                   printable(finding.remedy));
}

Exit report(const std::vector<Finding>& findings, const Common& common) {
  for (const Finding& finding : findings)
    print_line(common.json ? to_json(finding) : text_of(finding));
  return std::ranges::any_of(findings, &Finding::blocks) ? Exit::Failed : Exit::Done;
}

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

#include "findings.hpp"

#include <algorithm>

#include "inspect/as_json.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

using inspect::Finding;

std::string text_of(const Finding& finding) {
  return formatted("{} [{}] {}: {}\n  {}", finding.blocks ? "error" : "warning", finding.code,
                   printable(finding.subject), printable(finding.message),
                   printable(finding.remedy));
}

}  // namespace

Exit report(const std::vector<Finding>& findings, const Common& common) {
  for (const Finding& finding : findings)
    print_line(common.json ? to_json(finding) : text_of(finding));
  return std::ranges::any_of(findings, &Finding::blocks) ? Exit::Failed : Exit::Done;
}

}  // namespace rozen::cli

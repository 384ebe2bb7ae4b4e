#include "inspect/diagnosis.hpp"

#include <algorithm>
#include <iterator>

#include "inspect/diagnosis_exam.hpp"

namespace rozen::inspect {
namespace {

std::vector<Finding> examine(Inspector& inspector, std::string name, Duration patience) {
  diagnosis::Exam exam(inspector, std::move(name));
  check_names(exam);
  check_types(exam);
  check_qos(exam);
  check_links(exam);
  check_shared_memory(exam);
  check_routes(exam);
  if (!exam.asked.empty()) check_traffic(exam, patience);
  check_clocks(exam);
  check_frames(exam);
  std::vector<Finding> ordered;
  std::ranges::copy_if(exam.findings, std::back_inserter(ordered), &Finding::blocks);
  std::ranges::remove_copy_if(exam.findings, std::back_inserter(ordered), &Finding::blocks);
  return ordered;
}

}  // namespace

Finding no_router_finding(const Error& error) {
  return {"no_router", "router", error.what(),
          "Start `rozen router` or rmw_zenohd, or give the robot's address"};
}

std::vector<Finding> diagnose(Inspector& inspector, std::string_view name, Duration patience) {
  return examine(inspector, Inspector::resolve(name), patience);
}

std::vector<Finding> diagnose(Inspector& inspector) { return examine(inspector, "", {}); }

}  // namespace rozen::inspect

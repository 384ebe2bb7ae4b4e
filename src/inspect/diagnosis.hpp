#pragma once

#include <string>
#include <vector>

#include "inspect/inspector.hpp"

namespace rozen::inspect {

struct Finding {
  std::string code;  ///< Such as `type_mismatch`.
  std::string subject;
  std::string message;
  std::string remedy;
  /// Whether data cannot flow because of it.
  bool blocks = true;
};

/// For the `NoRouter` error that a link throws.
Finding no_router_finding(const Error& error);

/// Why data does not flow on a topic, service or action; nothing if all is well. It listens to a
/// topic for up to `patience`. Findings that block come first.
std::vector<Finding> diagnose(Inspector& inspector, std::string_view name, Duration patience);

/// The same for the whole graph. It listens only to frames.
std::vector<Finding> diagnose(Inspector& inspector);

}  // namespace rozen::inspect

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

/// Why data does not flow on a topic; nothing if all is well. It listens for up to `patience`.
std::vector<Finding> diagnose(Inspector& inspector, std::string_view topic, Duration patience);

}  // namespace rozen::inspect

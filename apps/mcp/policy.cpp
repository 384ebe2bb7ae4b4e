#include "mcp/policy.hpp"

#include "support/report.hpp"
#include "transport/address.hpp"

namespace rozen::mcp {

Policy::Policy(PolicyOptions options) : options_(std::move(options)) {}

void Policy::check_connect(const std::string& endpoint) const {
  if (options_.allow_connect.empty()) return;
  for (const std::string& allowed : options_.allow_connect) {
    if (transport::normalize_endpoint(allowed) == endpoint) return;
  }
  fail(ErrorCode::Refused, "the server was not started with --allow-connect {}", endpoint);
}

}  // namespace rozen::mcp

#pragma once

#include <string>
#include <vector>

namespace rozen::mcp {

struct PolicyOptions {
  std::vector<std::string> allow_write{};
  std::vector<std::string> limits{};
  std::vector<std::string> allow_connect{};
  bool read_only = false;
};

/// What the user who started the server lets its calls do. Thread-safe.
class Policy {
 public:
  explicit Policy(PolicyOptions options);

  bool is_read_only() const { return options_.read_only; }
  /// Throws `Refused` unless a call may name the endpoint, which is in Zenoh's full form.
  void check_connect(const std::string& endpoint) const;

 private:
  PolicyOptions options_;
};

}  // namespace rozen::mcp

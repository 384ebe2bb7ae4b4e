#pragma once

#include <vector>

#include "endpoint/host.hpp"
#include "params/store.hpp"
#include "rozen/node.hpp"

namespace rozen::node {

/// A whole node: a host with a clock, a log, parameters and the standard endpoints. Thread-safe.
class NodeCore final : public endpoint::Host {
 public:
  static std::shared_ptr<NodeCore> open(const std::shared_ptr<endpoint::ContextCore>& shared,
                                        std::string_view name, const NodeOptions& options,
                                        const RosArguments& global);
  NodeCore(const std::shared_ptr<endpoint::ContextCore>& shared, std::string_view name,
           const NodeOptions& options, const RosArguments& global, const Clock& own_clock);

  void interrupt() noexcept override;

  /// Holds back the warning of unused overrides, for a node that declares its parameters later.
  void expect_declarations() { expects_declarations_ = true; }
  void end_declarations();

  const Executor executor;
  const Clock clock;
  const Logger logger;
  const std::shared_ptr<params::Store> store;

 private:
  void open_standard_endpoints(const NodeOptions& options);
  /// Makes the clock follow `/clock`, or the system again.
  void use_sim_time(bool wanted);
  /// Once the executor first runs, by when most nodes have declared their parameters.
  Handle warn_of_unused_overrides();

  /// Only a parameter callback touches it, and those run one at a time.
  std::optional<RawSubscription> clock_subscription_;
  std::shared_ptr<endpoint::Task> unused_check_;
  std::atomic<bool> expects_declarations_{false};
  std::vector<Handle> standard_parts_;
};

/// For the whole process. The level that names no logger is that of `root`.
void apply_log_levels(const RosArguments& arguments, std::string_view root);

}  // namespace rozen::node

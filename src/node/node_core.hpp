#pragma once

#include <vector>

#include "endpoint/host.hpp"
#include "rozen/node.hpp"

namespace rozen::node {

/// A whole node: a host with a clock, a log and the standard endpoints. Thread-safe.
class NodeCore final : public endpoint::Host {
 public:
  static std::shared_ptr<NodeCore> open(const std::shared_ptr<endpoint::ContextCore>& shared,
                                        std::string_view name, const NodeOptions& options);
  NodeCore(const std::shared_ptr<endpoint::ContextCore>& shared, std::string_view name,
           const NodeOptions& options, const Clock& own_clock);

  void interrupt() noexcept override;
  void close() noexcept override;

  /// Makes the clock follow `/clock`, or the system again.
  void use_sim_time(bool wanted);

  const Executor executor;
  const Clock clock;
  const Logger logger;

 private:
  std::vector<Service> standard_services_;
  std::mutex clock_mutex_;
  std::optional<RawSubscription> clock_subscription_;
};

}  // namespace rozen::node

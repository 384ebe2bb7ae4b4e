#pragma once

#include "endpoint/topic_endpoint.hpp"
#include "rozen/node.hpp"

namespace rozen::node {

/// A node's place in the graph, and the parent of its endpoints and timers. Thread-safe.
class NodeCore final : public endpoint::Closable {
 public:
  NodeCore(std::shared_ptr<endpoint::ContextCore> shared, std::string_view name,
           const NodeOptions& options);

  void interrupt() noexcept override { children_.take_through(&Closable::interrupt); }
  void stop_callbacks() noexcept override { children_.take_through(&Closable::stop_callbacks); }
  void close() noexcept override;

  std::string resolve(std::string_view topic) const;
  endpoint::EndpointRequest request(std::string_view topic, TopicType type,
                                    const Codec* codec) const;

  /// Gives a child its handle, and closes it with the node.
  template <class ChildHandle>
  ChildHandle adopt(const std::shared_ptr<endpoint::Closable>& child) {
    children_.add(child);
    return ChildHandle(child);
  }

  const std::shared_ptr<endpoint::ContextCore> context;
  const std::shared_ptr<endpoint::Scheduler> scheduler;
  const Entity entity;
  /// As ROS names a node's logger: `robot1.camera`.
  const std::string logger;

 private:
  endpoint::Children children_;
  std::atomic<bool> closed_{false};
  std::unique_ptr<transport::Declaration> announcement_;
};

}  // namespace rozen::node

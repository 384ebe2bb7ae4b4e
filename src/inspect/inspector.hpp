#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rozen/context.hpp"
#include "rozen/type.hpp"

namespace rozen::endpoint {
class ContextCore;
}

namespace rozen::inspect {

/// A tool's connection: a client that knows the whole graph from its start. Thread-safe.
class Link : public Context {
 public:
  /// Throws `NoRouter`, or `Timeout` if the router does not tell what it knows.
  explicit Link(const Options& settings);

  endpoint::ContextCore& shared() const;

  const Options options;
  /// Whether the user named a distro. If not, tools take on that of the other end.
  const bool has_fixed_distro;
  /// Whether the user has chosen a distro that cannot talk to that endpoint.
  bool excludes(const Entity& endpoint) const;
  std::string explain_exclusion(std::string_view name) const;
};

/// One job's view of a network, for one thread. Several may share a link.
class Inspector {
 public:
  explicit Inspector(std::shared_ptr<Link> link) : link_(std::move(link)) {}
  explicit Inspector(const Options& options) : Inspector(std::make_shared<Link>(options)) {}

  Link& link() const { return *link_; }
  const std::shared_ptr<Link>& shared_link() const { return link_; }
  Graph graph() const { return link_->graph(); }
  const Limits& limits() const { return link_->options.limits; }
  /// A hidden node, which joins the graph only when a tool needs endpoints.
  Node& node();

  /// Runs the node's callbacks until `done()`. False on timeout, or once it has been interrupted.
  bool spin_until(const std::function<bool()>& done, Duration timeout = forever);
  void spin_for(Duration duration) { spin_until({}, duration); }
  /// Ends the current spin and all later ones. From any thread.
  void interrupt();
  bool is_interrupted() const { return is_interrupted_; }
  /// Lets it spin again, as to cancel a goal.
  void resume() { is_interrupted_ = false; }

  /// A name as a user gives it, fully qualified. Throws `InvalidArgument`.
  static std::string resolve(std::string_view name);

  std::vector<Entity> nodes(bool include_hidden) const;
  std::vector<TopicInfo> topics(bool include_hidden) const;
  /// The endpoints of one name and kind, without the link's own.
  std::vector<Entity> others(const std::string& name, EntityKind kind) const;

  /// `type` as the tool itself would announce it. Throws `UnknownType`.
  EndpointType own_type(const std::string& type) const;

 private:
  const std::shared_ptr<Link> link_;
  Executor executor_;
  std::atomic<bool> is_interrupted_{false};
  std::optional<Node> node_;
};

}  // namespace rozen::inspect

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rozen/context.hpp"
#include "rozen/type.hpp"

namespace rozen::inspect {

/// A tool's view of a network: a client that knows the whole graph from its start.
class Inspector {
 public:
  /// Throws `NoRouter`, or `Timeout` if the router does not tell what it knows.
  explicit Inspector(const Options& options);

  Context& context() { return context_; }
  const Limits& limits() const { return limits_; }
  /// A hidden node, which joins the graph only when a tool needs endpoints.
  Node& node();

  /// Whether the user named a distro. If not, tools take on that of the other end.
  bool has_fixed_distro() const { return has_fixed_distro_; }

  std::vector<Entity> nodes(bool include_hidden) const;
  std::vector<TopicInfo> topics(bool include_hidden) const;
  /// The topic's endpoints of one kind, without the tool's own.
  std::vector<Entity> others(const std::string& topic, EntityKind kind);

  /// `type` as the tool itself would announce it. Throws `UnknownType`.
  EndpointType own_type(const std::string& type) const;

 private:
  Context context_;
  std::optional<Node> node_;
  Limits limits_;
  bool has_fixed_distro_;
};

}  // namespace rozen::inspect

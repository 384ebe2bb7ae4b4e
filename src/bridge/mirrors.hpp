#pragma once

#include <map>

#include "bridge/network.hpp"
#include "rozen/registry.hpp"

namespace rozen::bridge {

/// Announces each side's nodes and endpoints on the other.
class Mirrors {
 public:
  /// Announced until it is destroyed.
  using Node = std::shared_ptr<const void>;
  struct Endpoint {
    Node node;
    Gid gid;
    Declared token;
  };

  /// With `share_graph`, each side already sees the other's originals.
  Mirrors(Networks networks, std::string prefix, Registry modern_types, bool share_graph);

  bool share_graph() const { return share_graph_; }

  /// Of a node, or of an endpoint's node.
  Node node(const Entity& original, Side origin);
  /// `model` has the name, hash and backends that it takes.
  Endpoint endpoint(const Entity& original, Side origin, const Entity& model);

 private:
  struct Announced;

  Entity node_image(const Entity& original, Side origin) const;

  const Networks networks_;
  const std::string prefix_;
  const Registry modern_types_;
  const bool share_graph_;
  std::map<std::string, std::weak_ptr<const void>> nodes_;  // By token.
};

/// The mirrors of one route's publishers, subscriptions, servers or clients.
class MirrorSet {
 public:
  MirrorSet(Mirrors& mirrors, Side origin, Entity model)
      : mirrors_(mirrors), origin_(origin), model_(std::move(model)) {}

  void follow(const Originals& originals);
  const Gid& gid_for(const Gid& original) const { return endpoints_.at(original).gid; }

 private:
  Mirrors& mirrors_;
  const Side origin_;
  const Entity model_;
  std::map<Gid, Mirrors::Endpoint> endpoints_;
};

}  // namespace rozen::bridge

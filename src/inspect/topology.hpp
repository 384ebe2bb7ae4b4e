#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inspect/lookup.hpp"

namespace rozen::inspect {

/// A node's part in a topic, service or action. Of kind `Node`, it is the node itself.
struct Role {
  std::string node;
  NameKind kind = NameKind::Node;
  bool offers = false;  ///< As a publisher or a server.
  std::string name{};
  std::string type{};
};

/// A topic, service or action, with the nodes at its ends.
struct Junction {
  NameKind kind;
  std::string name;
  std::vector<std::string> types{};
  std::set<std::string> offering{};
  std::set<std::string> using_it{};
};

/// Who talks to whom, sorted. A name that two nodes have is in `nodes` twice.
struct Topology {
  std::vector<std::string> nodes;
  std::vector<Junction> junctions;
};

// These leave out the link's own node. Without `all` they also leave out what every node has, such
// as `/rosout` and parameter services, and what is hidden. A hidden node's publishers stay, since a
// tool that publishes may be what moves the robot.

std::optional<Role> role_of(const Inspector& inspector, const Entity& entity, bool all);
Topology topology_of(const Inspector& inspector, bool all);

}  // namespace rozen::inspect

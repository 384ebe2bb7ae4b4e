#pragma once

#include <string>
#include <vector>

#include "inspect/inspector.hpp"

// What the graph says about one name. Names may be relative to the root. An unknown one throws
// `NotFound`, with the nearest that exists.

namespace rozen::inspect {

/// A topic, service or action, as one node uses it.
struct Use {
  std::string name;
  std::vector<std::string> types;
};

struct NodeDetails {
  std::string name;
  std::size_t count = 0;  ///< Of the nodes with that name; above 1 is a mistake.
  std::vector<Use> publishers{}, subscriptions{}, servers{}, clients{}, action_servers{},
      action_clients{};
};

/// Both ends of a topic, service or action. An action's are those of its goal service, under the
/// action's name and type.
struct Ends {
  std::string name;
  std::vector<std::string> types{};
  std::vector<Entity> offering{};  ///< Publishers or servers.
  std::vector<Entity> using_it{};  ///< Subscriptions or clients.
};

enum class NameKind { Node, Topic, Service, Action };

/// `node`, `topic`, `service` or `action`.
std::string_view to_string(NameKind kind);

/// All that are in the graph, sorted.
std::vector<std::string> names_of(const Inspector& inspector, NameKind kind, bool include_hidden);
/// Returns the full name, if something of that kind has it.
std::string require(const Inspector& inspector, NameKind kind, std::string_view name);

/// Waits until the node is there, or the service or action has a server. False on timeout, or if
/// the inspector is interrupted.
bool wait_for(Inspector& inspector, NameKind kind, std::string_view name, Duration timeout);

NodeDetails node_details(const Inspector& inspector, std::string_view name, bool include_hidden);
/// Not of a node.
Ends ends_of(const Inspector& inspector, NameKind kind, std::string_view name);

/// The nodes that have a lifecycle.
std::vector<std::string> managed_nodes(const Inspector& inspector, bool include_hidden);

/// `pkg/srv/T` for a service's `pkg/T`, and so on. Throws `InvalidArgument`.
std::string full_type_name(std::string_view type, NameKind kind);
/// Whether `text` names `type`, perhaps without its `msg`, `srv` or `action`.
bool names_type(std::string_view text, std::string_view type);

/// The type to talk to a topic, service or action with: that of the other end, whose layout is
/// asked for if need be. If `type` is given, only such an end counts, and without one it is the
/// tool's own.
EndpointType type_for(Inspector& inspector, NameKind kind, std::string_view name,
                      std::string_view type = {});

/// A type by its own name: as an endpoint in the graph has it, else from the definitions at hand.
TypePtr find_type(Inspector& inspector, std::string_view type);

}  // namespace rozen::inspect

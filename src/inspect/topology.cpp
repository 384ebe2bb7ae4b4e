#include "inspect/topology.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "endpoint/context_core.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::inspect {
namespace {

bool every_node_has(const Role& role) {
  constexpr std::array services{
      "/describe_parameters",  "/get_parameter_types", "/get_parameters",
      "/list_parameters",      "/set_parameters",      "/set_parameters_atomically",
      "/get_type_description", "/get_logger_levels",   "/set_logger_levels"};
  if (role.kind == NameKind::Topic)
    return role.name == "/rosout" || role.name == "/parameter_events";
  return (role.type.starts_with("rcl_interfaces/") ||
          role.type.starts_with("type_description_interfaces/")) &&
         std::ranges::any_of(services, [&](const char* end) { return role.name.ends_with(end); });
}

Role role_in(const Entity& entity) {
  if (entity.kind == EntityKind::Node) return {entity.node()};
  const bool offers = entity.kind == EntityKind::Publisher || entity.kind == EntityKind::Service;
  if (entity.kind == EntityKind::Publisher || entity.kind == EntityKind::Subscription)
    return {entity.node(), NameKind::Topic, offers, entity.name, entity.type};
  const std::string action = wire::send_goal.action_of(entity.name);
  if (action.empty()) return {entity.node(), NameKind::Service, offers, entity.name, entity.type};
  return {entity.node(), NameKind::Action, offers, action,
          wire::send_goal.action_type_of(entity.type)};
}

void insert_once(std::vector<std::string>& sorted, const std::string& text) {
  const auto place = std::ranges::lower_bound(sorted, text);
  if (place == sorted.end() || *place != text) sorted.insert(place, text);
}

}  // namespace

std::optional<Role> role_of(const Inspector& inspector, const Entity& entity, bool all) {
  if (entity.session == inspector.link().shared().session.id()) return std::nullopt;
  Role role = role_in(entity);
  const bool is_hidden = wire::is_hidden(role.name) || (wire::is_hidden(entity.node_name) &&
                                                        entity.kind != EntityKind::Publisher);
  if (!all && (is_hidden || every_node_has(role))) return std::nullopt;
  return role;
}

Topology topology_of(const Inspector& inspector, bool all) {
  const Graph graph = inspector.graph();
  Topology topology;
  for (const Entity& node : graph.nodes()) {
    if (role_of(inspector, node, all)) topology.nodes.push_back(node.node());
  }
  std::ranges::sort(topology.nodes);

  std::set<std::string> names;
  for (const TopicInfo& topic : graph.topics()) names.insert(topic.name);
  for (const ServiceInfo& service : graph.services()) names.insert(service.name);
  std::map<std::pair<NameKind, std::string>, Junction> junctions;
  for (const std::string& name : names) {
    for (const Entity& endpoint : graph.endpoints(name)) {
      const auto role = role_of(inspector, endpoint, all);
      if (!role) continue;
      Junction& junction =
          junctions.try_emplace({role->kind, role->name}, Junction{role->kind, role->name})
              .first->second;
      insert_once(junction.types, role->type);
      (role->offers ? junction.offering : junction.using_it).insert(role->node);
      insert_once(topology.nodes, role->node);
    }
  }
  for (auto& [key, junction] : junctions) topology.junctions.push_back(std::move(junction));
  return topology;
}

}  // namespace rozen::inspect

#include "inspect/lookup.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::inspect {
namespace {

Entity as_action(Entity goal_endpoint) {
  goal_endpoint.name = wire::send_goal.action_of(goal_endpoint.name);
  goal_endpoint.type = wire::send_goal.action_type_of(goal_endpoint.type);
  return goal_endpoint;
}

std::vector<Entity> endpoints(const Inspector& inspector, NameKind kind, const std::string& name,
                              bool offering) {
  if (kind == NameKind::Topic)
    return inspector.others(name, offering ? EntityKind::Publisher : EntityKind::Subscription);
  auto found = inspector.others(kind == NameKind::Action ? wire::send_goal.name_in(name) : name,
                                offering ? EntityKind::Service : EntityKind::Client);
  if (kind == NameKind::Action) std::ranges::transform(found, found.begin(), as_action);
  return found;
}

std::vector<Use> uses_of(const std::vector<Entity>& all, EntityKind kind, bool include_hidden) {
  std::map<std::string, std::set<std::string>> types;
  for (const Entity& endpoint : all) {
    if (endpoint.kind == kind && !endpoint.name.empty() &&
        (include_hidden || !wire::is_hidden(endpoint.name)))
      types[endpoint.name].insert(endpoint.type);
  }
  std::vector<Use> uses;
  uses.reserve(types.size());
  for (const auto& [name, set] : types) uses.push_back({name, {set.begin(), set.end()}});
  return uses;
}

}  // namespace

std::string_view to_string(NameKind kind) {
  return std::array{"node", "topic", "service", "action"}.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> names_of(const Inspector& inspector, NameKind kind, bool include_hidden) {
  std::vector<std::string> names;
  const auto add = [&](const auto& all) {
    for (const auto& one : all) {
      if (include_hidden || !wire::is_hidden(one.name)) names.push_back(one.name);
    }
  };
  if (kind == NameKind::Node) {
    for (const Entity& node : inspector.nodes(include_hidden)) names.push_back(node.node());
  } else if (kind == NameKind::Topic) {
    add(inspector.graph().topics());
  } else {
    add(kind == NameKind::Service ? inspector.graph().services() : inspector.graph().actions());
  }
  return names;
}

std::string require(const Inspector& inspector, NameKind kind, std::string_view name) {
  std::string full = Inspector::resolve(name);
  if (std::ranges::count(names_of(inspector, kind, true), full) != 0) return full;
  for (const NameKind other :
       {NameKind::Node, NameKind::Topic, NameKind::Service, NameKind::Action}) {
    if (std::ranges::count(names_of(inspector, other, true), full) != 0)
      fail(ErrorCode::NotFound, "there is no {} {}, but that is the name of a{} {}",
           to_string(kind), full, other == NameKind::Action ? "n" : "", to_string(other));
  }
  const auto known = names_of(inspector, kind, wire::is_hidden(full));
  if (known.empty())
    fail(ErrorCode::NotFound, "there is no {0} {1}, nor any other {0} in this domain",
         to_string(kind), full);
  fail(ErrorCode::NotFound, "there is no {} {}; the nearest is {}", to_string(kind), full,
       nearest(full, known));
}

bool wait_for(Inspector& inspector, NameKind kind, std::string_view name, Duration timeout) {
  const std::string full = Inspector::resolve(name);
  const auto is_there = [&] {
    return kind == NameKind::Node ? std::ranges::count(names_of(inspector, kind, true), full) != 0
                                  : !endpoints(inspector, kind, full, true).empty();
  };
  if (is_there()) return true;
  const Timer look_again = inspector.node().timer(std::chrono::milliseconds(20), [] {});
  return inspector.spin_until(is_there, timeout);
}

NodeDetails node_details(const Inspector& inspector, std::string_view name, bool include_hidden) {
  NodeDetails node{require(inspector, NameKind::Node, name)};
  node.count = std::ranges::count(inspector.nodes(true), node.name, &Entity::node);
  std::vector<Entity> all = inspector.graph().endpoints_of(node.name);
  node.publishers = uses_of(all, EntityKind::Publisher, include_hidden);
  node.subscriptions = uses_of(all, EntityKind::Subscription, include_hidden);
  node.servers = uses_of(all, EntityKind::Service, include_hidden);
  node.clients = uses_of(all, EntityKind::Client, include_hidden);
  std::ranges::transform(all, all.begin(), as_action);
  node.action_servers = uses_of(all, EntityKind::Service, include_hidden);
  node.action_clients = uses_of(all, EntityKind::Client, include_hidden);
  return node;
}

Ends ends_of(const Inspector& inspector, NameKind kind, std::string_view name) {
  Ends ends{require(inspector, kind, name)};
  ends.offering = endpoints(inspector, kind, ends.name, true);
  ends.using_it = endpoints(inspector, kind, ends.name, false);
  std::set<std::string> types;
  for (auto* side : {&ends.offering, &ends.using_it}) {
    std::ranges::stable_sort(*side, {}, &Entity::node);
    for (const Entity& endpoint : *side) types.insert(endpoint.type);
  }
  ends.types.assign(types.begin(), types.end());
  return ends;
}

std::vector<std::string> managed_nodes(const Inspector& inspector, bool include_hidden) {
  auto names = names_of(inspector, NameKind::Node, include_hidden);
  std::erase_if(names, [&](const std::string& node) {
    return std::ranges::count(inspector.others(node + "/get_state", EntityKind::Service),
                              "lifecycle_msgs/srv/GetState", &Entity::type) == 0;
  });
  return names;
}

std::string full_type_name(std::string_view type, NameKind kind) {
  std::string full(type);
  if (kind != NameKind::Topic && std::ranges::count(type, '/') == 1)
    full.insert(full.find('/'), kind == NameKind::Service ? "/srv" : "/action");
  return canonical_type_name(full);
}

bool names_type(std::string_view text, std::string_view type) {
  const std::size_t first = type.find('/');
  return text == type ||
         (first != std::string_view::npos &&
          text == formatted("{}{}", type.substr(0, first), type.substr(type.rfind('/'))));
}

EndpointType type_for(Inspector& inspector, NameKind kind, std::string_view name,
                      std::string_view type) {
  const std::string full = type.empty() ? require(inspector, kind, name) : Inspector::resolve(name);
  const std::string wanted = type.empty() ? "" : full_type_name(type, kind);
  auto ends = endpoints(inspector, kind, full, true);
  if (kind == NameKind::Topic || ends.empty())
    std::ranges::move(endpoints(inspector, kind, full, false), std::back_inserter(ends));
  std::erase_if(ends, [&](const Entity& end) { return !wanted.empty() && end.type != wanted; });
  if (ends.empty() && wanted.empty())
    fail(ErrorCode::NotFound, "no other node uses the {} {}", to_string(kind), full);
  if (const auto other =
          std::ranges::adjacent_find(ends, std::ranges::not_equal_to(), &Entity::type);
      other != ends.end())
    fail(ErrorCode::TypeMismatch, "{} has several types, {} and {}: name one", full, other->type,
         other[1].type);

  if (ends.empty()) return inspector.own_type(wanted);
  if (std::ranges::all_of(ends, [&](const Entity& end) { return inspector.link().excludes(end); }))
    fail(ErrorCode::TypeMismatch, "{}", inspector.link().explain_exclusion(full));
  std::erase_if(ends, [&](const Entity& end) { return inspector.link().excludes(end); });
  if (kind != NameKind::Action) return inspector.node().type_of(ends.front());
  return inspector.node().action_type(full, Node::type_timeout);
}

TypePtr find_type(Inspector& inspector, std::string_view type) {
  const auto in_use = [&](NameKind kind, const auto& all) -> TypePtr {
    for (const auto& one : all) {
      for (const std::string& candidate : one.types) {
        if (names_type(type, candidate))
          return type_for(inspector, kind, one.name, candidate).layout;
      }
    }
    return nullptr;
  };
  const Graph graph = inspector.graph();
  if (TypePtr found = in_use(NameKind::Topic, graph.topics())) return found;
  if (TypePtr found = in_use(NameKind::Service, graph.services())) return found;
  if (TypePtr found = in_use(NameKind::Action, graph.actions())) return found;
  return inspector.link().registry().get(type);
}

}  // namespace rozen::inspect

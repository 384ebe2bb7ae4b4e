#include "access/observed.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/action_names.hpp"
#include "wire/names.hpp"

namespace rozen::access {
namespace {

constexpr std::array<Names Role::*, 4> plain_lists{&Role::publish, &Role::subscribe, &Role::serve,
                                                   &Role::call};

bool has_valid_names(const Entity& endpoint) try {
  for (const std::string& name : {endpoint.name, endpoint.node(), endpoint.enclave}) {
    if (name != "/" && wire::expand_name(name, "/", "") != name)
      fail(ErrorCode::InvalidArgument, "'{}' is not fully qualified", name);
  }
  return endpoint.name != "/";
} catch (const Error& error) {
  warn("leaving out an endpoint: {}", printable(error.what()));
  return false;
}

/// `robot1.camera` for `/robot1/camera`, since openssl reads a slash in a subject as a separator.
std::string common_name(const std::string& name) {
  std::string dotted = name.substr(1);
  std::ranges::replace(dotted, '/', '.');
  return dotted.empty() ? "default" : dotted;
}

/// Puts nodes and actions in place of their parts.
void shorten(Role& role) {
  for (const auto& [services, actions] :
       {std::pair{&role.serve, &role.serve_actions}, std::pair{&role.call, &role.call_actions}}) {
    for (const std::string& name : *services) {
      if (auto action = wire::send_goal.action_of(name); !action.empty()) actions->insert(action);
    }
  }
  const Role folded{
      .serve_actions = role.serve_actions, .call_actions = role.call_actions, .nodes = role.nodes};
  for (const Activity activity : activities) {
    for (const std::string& name : folded.names_for(activity))
      (role.*plain_lists.at(static_cast<std::size_t>(activity))).erase(name);
  }
}

}  // namespace

std::vector<Entity> endpoints_in(const Graph& graph) {
  Names nodes;
  for (const Entity& node : graph.nodes()) nodes.insert(node.node());
  std::vector<Entity> endpoints;
  for (const std::string& node : nodes)
    std::ranges::copy_if(graph.endpoints_of(node), std::back_inserter(endpoints), has_valid_names);
  return endpoints;
}

Activity activity_of(const Entity& endpoint) {
  switch (endpoint.kind) {
    case EntityKind::Publisher: return Activity::Publish;
    case EntityKind::Subscription: return Activity::Subscribe;
    case EntityKind::Service: return Activity::Serve;
    default: return Activity::Call;
  }
}

Policy policy_of(const std::vector<Entity>& endpoints, Grouping grouping) {
  if (endpoints.empty()) {
    fail(ErrorCode::NotFound,
         "the graph has no topics or services to allow: start the system, or check --domain");
  }
  Policy policy{.domain = endpoints.front().domain};
  for (const Entity& endpoint : endpoints) {
    const std::string owner =
        common_name(grouping == Grouping::Node ? endpoint.node() : endpoint.enclave);
    Role& role = policy.roles[grouping == Grouping::All ? "everyone" : owner];
    if (grouping != Grouping::All) role.certificates = {owner};
    const Activity activity = activity_of(endpoint);
    (role.*plain_lists.at(static_cast<std::size_t>(activity))).insert(endpoint.name);
    if (activity == Activity::Serve && endpoint.name == endpoint.node() + "/get_parameters")
      role.nodes.insert(endpoint.node());
  }
  for (auto& [name, role] : policy.roles) shorten(role);
  return policy;
}

}  // namespace rozen::access

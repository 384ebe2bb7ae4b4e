#include "rozen/graph.hpp"

#include <algorithm>

#include "graph/cache.hpp"
#include "wire/action_names.hpp"

namespace rozen {
namespace {

bool has_kind(const std::vector<Entity>& endpoints, EntityKind kind) {
  return std::ranges::count(endpoints, kind, &Entity::kind) != 0;
}

}  // namespace

std::vector<Entity> Graph::nodes() const { return cache_->nodes(); }
std::vector<TopicInfo> Graph::topics() const { return cache_->topics(); }
std::vector<Entity> Graph::endpoints(std::string_view name) const {
  return cache_->endpoints(name);
}
std::vector<Entity> Graph::endpoints_of(std::string_view node) const {
  return cache_->endpoints_of(node);
}
std::vector<ServiceInfo> Graph::services() const { return cache_->services(); }

std::vector<ServiceInfo> Graph::actions() const {
  std::vector<ServiceInfo> actions;
  for (ServiceInfo& service : services()) {
    service.name = wire::send_goal.action_of(service.name);
    if (service.name.empty()) continue;
    for (std::string& type : service.types) type = wire::send_goal.action_type_of(type);
    actions.push_back(std::move(service));
  }
  std::ranges::sort(actions, {}, &ServiceInfo::name);
  return actions;
}

bool Graph::wait_for_node(std::string_view name, Duration timeout) const {
  return wait_until([&] { return std::ranges::count(nodes(), name, &Entity::node) != 0; }, timeout);
}

bool Graph::wait_for_topic(std::string_view name, Duration timeout) const {
  return wait_until([&] { return has_kind(endpoints(name), EntityKind::Publisher); }, timeout);
}

bool Graph::wait_for_service(std::string_view name, Duration timeout) const {
  return wait_until([&] { return has_kind(endpoints(name), EntityKind::Service); }, timeout);
}

void Graph::when_changed(std::function<void()> wake) const {
  cache_->when_changed(std::move(wake));
}
std::uint64_t Graph::malformed_tokens() const { return cache_->malformed_tokens(); }

bool Graph::wait_until(const std::function<bool()>& condition, Duration timeout) const {
  return cache_->wait_until(condition, timeout);
}

}  // namespace rozen

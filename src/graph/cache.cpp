#include "graph/cache.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/clock.hpp"
#include "support/interruption.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "wire/dds_bridge.hpp"

namespace rozen::graph {
namespace {

/// Returns whether anything changed.
template <class Map>
bool set_presence(Map& entities, std::string_view token, const Entity& entity, bool alive) {
  const std::string key(token);
  return alive ? entities.try_emplace(key, entity).second : entities.erase(key) != 0;
}

template <class Map>
std::vector<Entity> values_of(const Map& entities) {
  std::vector<Entity> values;
  values.reserve(entities.size());
  for (const auto& [token, entity] : entities) values.push_back(entity);
  return values;
}

}  // namespace

void Cache::apply(std::string_view token, bool alive, std::string_view ignored_session) {
  const auto entity = format_.parse_token(token);
  if (entity && entity->session == ignored_session) return;
  const auto bridged =
      !entity && format_.is_ros2dds ? wire::parse_dds_bridge_token(token) : std::nullopt;
  const std::lock_guard lock(mutex_);
  if (entity) {
    apply_to_entity(token, *entity, alive);
  } else if (bridged) {
    for (const Entity& one : *bridged) apply_to_entity(token, one, alive);
  } else {
    if (!alive) return;
    ++malformed_;
    if (passed_milestone(malformed_ - 1, malformed_)) {
      warn("ignoring a malformed graph token ({} so far): {:.400}", malformed_, token);
    }
  }
  announce_change();
}

void Cache::apply_to_entity(std::string_view token, const Entity& entity, bool alive) {
  if (entity.kind == EntityKind::Node ? set_presence(nodes_, token, entity, alive)
                                      : apply_to_endpoints(token, entity, alive)) {
    for (const Listener& listener : general_listeners_) listener(entity, alive);
  }
}

bool Cache::apply_to_endpoints(std::string_view token, const Entity& endpoint, bool alive) {
  const auto name = names_.try_emplace(endpoint.name).first;
  const bool changed = set_presence(name->second.endpoints, token, endpoint, alive);
  if (changed) {
    for (const Listener& listener : name->second.listeners) listener(endpoint, alive);
  }
  forget_if_unused(name);
  return changed;
}

void Cache::forget_if_unused(Names::iterator name) {
  if (name->second.endpoints.empty() && name->second.listeners.empty()) names_.erase(name);
}

void Cache::announce_change() {
  ++changes_;
  changed_.notify_all();
  for (const auto& wake : std::exchange(wakers_, {})) wake();
}

void Cache::when_changed(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  closed_ ? wake() : wakers_.push_back(std::move(wake));
}

void Cache::wake() {
  const std::lock_guard lock(mutex_);
  announce_change();
}

void Cache::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  announce_change();
}

Cache::Listening Cache::listen(const std::string& name, Listener listener) {
  const std::lock_guard lock(mutex_);
  const auto entry = names_.try_emplace(name).first;
  for (const auto& [token, endpoint] : entry->second.endpoints) listener(endpoint, true);
  auto& listeners = entry->second.listeners;
  const auto position = listeners.insert(listeners.end(), std::move(listener));
  return {nullptr, [self = shared_from_this(), entry, position](void*) {
            const std::lock_guard removal(self->mutex_);
            entry->second.listeners.erase(position);
            self->forget_if_unused(entry);
          }};
}

Cache::Listening Cache::listen_to_all(Listener listener) {
  const std::lock_guard lock(mutex_);
  for (const auto& [token, node] : nodes_) listener(node, true);
  for (const auto& [name, entry] : names_) {
    for (const auto& [token, endpoint] : entry.endpoints) listener(endpoint, true);
  }
  const auto position = general_listeners_.insert(general_listeners_.end(), std::move(listener));
  return {nullptr, [self = shared_from_this(), position](void*) {
            const std::lock_guard removal(self->mutex_);
            self->general_listeners_.erase(position);
          }};
}

std::vector<Entity> Cache::nodes() const {
  std::unique_lock lock(mutex_);
  auto nodes = values_of(nodes_);
  lock.unlock();
  std::ranges::stable_sort(nodes, {}, &Entity::node);
  return nodes;
}

template <class Info>
std::vector<Info> Cache::summarise(EntityKind first, EntityKind second) const {
  const std::lock_guard lock(mutex_);
  std::vector<Info> summaries;
  for (const auto& [name, entry] : names_) {
    std::size_t firsts = 0;
    std::size_t seconds = 0;
    std::set<std::string_view> types;
    for (const auto& [token, endpoint] : entry.endpoints) {
      if (endpoint.kind != first && endpoint.kind != second) continue;
      ++(endpoint.kind == first ? firsts : seconds);
      types.insert(endpoint.type);
    }
    if (!types.empty()) summaries.push_back({name, {types.begin(), types.end()}, firsts, seconds});
  }
  return summaries;
}

std::vector<TopicInfo> Cache::topics() const {
  return summarise<TopicInfo>(EntityKind::Publisher, EntityKind::Subscription);
}

std::vector<ServiceInfo> Cache::services() const {
  return summarise<ServiceInfo>(EntityKind::Service, EntityKind::Client);
}

std::vector<Entity> Cache::endpoints_of(std::string_view node) const {
  const std::lock_guard lock(mutex_);
  std::vector<Entity> found;
  for (const auto& [name, entry] : names_) {
    for (const auto& [token, endpoint] : entry.endpoints) {
      if (node.ends_with(endpoint.node_name) && endpoint.node() == node) found.push_back(endpoint);
    }
  }
  return found;
}

std::vector<Entity> Cache::endpoints(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto entry = names_.find(name);
  return entry == names_.end() ? std::vector<Entity>() : values_of(entry->second.endpoints);
}

bool Cache::wait_until(const std::function<bool()>& condition, Duration timeout) const {
  const SteadyTime deadline = deadline_after(timeout);
  std::unique_lock lock(mutex_);
  for (;;) {
    const std::uint64_t seen = changes_;
    lock.unlock();
    if (condition()) return true;
    lock.lock();
    await(changed_, lock, deadline, [&] { return changes_ != seen || closed_; });
    if (closed_ || SteadyClock::now() >= deadline) return false;
  }
}

std::uint64_t Cache::malformed_tokens() const {
  const std::lock_guard lock(mutex_);
  return malformed_;
}

}  // namespace rozen::graph

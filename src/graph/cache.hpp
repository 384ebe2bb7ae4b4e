#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "rozen/graph.hpp"
#include "wire/key_format.hpp"

namespace rozen::graph {

/// The entities of one domain, kept from their tokens, which may repeat and come in any order.
/// Thread-safe.
class Cache : public std::enable_shared_from_this<Cache> {
 public:
  /// Called in the order of the changes, under the cache's lock: it must not block or use the
  /// graph.
  using Listener = std::function<void(const Entity& endpoint, bool present)>;
  /// Once this is destroyed, its listener is not running and will not run.
  using Listening = std::shared_ptr<void>;

  explicit Cache(const wire::KeyFormat& format) : format_(format) {}

  void apply(std::string_view token, bool alive, std::string_view ignored_session = {});
  /// Has every wait test its condition again.
  void wake();
  void when_changed(std::function<void()> wake);
  /// Ends all waits.
  void close();

  /// Hears of the endpoints with that name, starting with those that are there now.
  [[nodiscard]] Listening listen(const std::string& name, Listener listener);

  /// The same for every node and endpoint.
  [[nodiscard]] Listening listen_to_all(Listener listener);

  std::vector<Entity> nodes() const;
  std::vector<TopicInfo> topics() const;
  std::vector<ServiceInfo> services() const;
  std::vector<Entity> endpoints_of(std::string_view node) const;
  std::vector<Entity> endpoints(std::string_view name) const;
  bool wait_until(const std::function<bool()>& condition, Duration timeout) const;
  std::uint64_t malformed_tokens() const;

 private:
  using ByToken = std::map<std::string, Entity, std::less<>>;

  struct Name {
    ByToken endpoints;
    std::list<Listener> listeners;
  };
  using Names = std::map<std::string, Name, std::less<>>;

  void apply_to_entity(std::string_view token, const Entity& entity, bool alive);
  /// Returns whether anything changed.
  bool apply_to_endpoints(std::string_view token, const Entity& endpoint, bool alive);
  void announce_change();
  void forget_if_unused(Names::iterator name);
  /// The names that have endpoints of either kind, with their types and how many there are of each.
  template <class Info>
  std::vector<Info> summarise(EntityKind first, EntityKind second) const;

  const wire::KeyFormat& format_;
  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  ByToken nodes_;
  Names names_;
  std::list<Listener> general_listeners_;
  std::vector<std::function<void()>> wakers_;
  std::uint64_t changes_ = 0;
  std::uint64_t malformed_ = 0;
  bool closed_ = false;
};

}  // namespace rozen::graph

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/entity.hpp"

namespace rozen {

namespace graph {
class Cache;
}

struct TopicInfo {
  std::string name{};
  std::vector<std::string> types{};  ///< Sorted; more than one is a mismatch.
  std::size_t publishers = 0;
  std::size_t subscriptions = 0;
};

/// A service or an action.
struct ServiceInfo {
  std::string name{};
  std::vector<std::string> types{};
  std::size_t servers = 0;
  std::size_t clients = 0;
};

/// Who is on the network now, this context included. Thread-safe. It fills in the background, so
/// wait for what you expect: a new context may not know it yet.
class Graph {
 public:
  explicit Graph(std::shared_ptr<graph::Cache> cache) : cache_(std::move(cache)) {}

  /// Sorted by full name.
  std::vector<Entity> nodes() const;
  /// Sorted by name.
  std::vector<TopicInfo> topics() const;
  std::vector<ServiceInfo> services() const;
  std::vector<ServiceInfo> actions() const;
  /// The endpoints of every kind with this fully qualified name.
  std::vector<Entity> endpoints(std::string_view name) const;
  /// The endpoints of the nodes with this full name, sorted by their own.
  std::vector<Entity> endpoints_of(std::string_view node) const;

  /// Tests `condition` now and after each change. False if the timeout passes, or the context
  /// closes, first.
  bool wait_until(const std::function<bool()>& condition, Duration timeout) const;
  /// These wait for a node, a publisher and a server with that full name.
  bool wait_for_node(std::string_view name, Duration timeout = forever) const;
  bool wait_for_topic(std::string_view name, Duration timeout = forever) const;
  bool wait_for_service(std::string_view name, Duration timeout = forever) const;

  /// For an event loop: calls `wake` once, after the next change that could end any wait, or when
  /// the context closes. That is on any thread, so it must not block or call into rozen.
  void when_changed(std::function<void()> wake) const;

  /// How many announcements could not be read.
  std::uint64_t malformed_tokens() const;

 private:
  std::shared_ptr<graph::Cache> cache_;
};

}  // namespace rozen

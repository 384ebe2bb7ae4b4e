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

/// Who is on the network now, this context included. Thread-safe. It fills in the background, so
/// wait for what you expect: a new context may not know it yet.
class Graph {
 public:
  explicit Graph(std::shared_ptr<graph::Cache> cache) : cache_(std::move(cache)) {}

  /// Sorted by full name.
  std::vector<Entity> nodes() const;
  /// Sorted by name.
  std::vector<TopicInfo> topics() const;
  /// The endpoints of every kind with this fully qualified name.
  std::vector<Entity> endpoints(std::string_view name) const;

  /// Tests `condition` now and after each change. False if the timeout passes, or the context
  /// closes, first.
  bool wait_until(const std::function<bool()>& condition, Duration timeout) const;

  /// How many announcements could not be read.
  std::uint64_t malformed_tokens() const;

 private:
  std::shared_ptr<graph::Cache> cache_;
};

}  // namespace rozen

#include "rozen/graph.hpp"

#include "graph/cache.hpp"

namespace rozen {

std::vector<Entity> Graph::nodes() const { return cache_->nodes(); }
std::vector<TopicInfo> Graph::topics() const { return cache_->topics(); }
std::vector<Entity> Graph::endpoints(std::string_view name) const {
  return cache_->endpoints(name);
}
std::uint64_t Graph::malformed_tokens() const { return cache_->malformed_tokens(); }

bool Graph::wait_until(const std::function<bool()>& condition, Duration timeout) const {
  return cache_->wait_until(condition, timeout);
}

}  // namespace rozen

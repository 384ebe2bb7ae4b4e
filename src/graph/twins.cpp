#include "graph/twins.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "rozen/registry.hpp"

namespace rozen::graph {
namespace {

bool is_humble(const Entity& endpoint) { return endpoint.hash == no_type_hash; }

}  // namespace

bool is_stand_in(const Gid& gid) {
  return std::ranges::equal(std::span(gid).first(stand_in_mark.size()), stand_in_mark);
}

bool is_twin_of(const Entity& twin, const Entity& original) {
  return is_mirror(twin) && twin.id == original.id && twin.type == original.type &&
         is_humble(twin) != is_humble(original) && twin.node_namespace == original.node_namespace &&
         twin.node_name == std::string(twin_prefix) + original.node_name;
}

std::vector<Entity> take_twins(std::vector<Entity>& endpoints) {
  std::vector<Entity> twins;
  for (const Entity& endpoint : endpoints) {
    if (is_mirror(endpoint) &&
        std::ranges::any_of(endpoints, std::bind_front(is_twin_of, std::cref(endpoint))))
      twins.push_back(endpoint);
  }
  std::erase_if(endpoints, [&](const Entity& one) { return std::ranges::contains(twins, one); });
  return twins;
}

std::vector<Entity> reached_once(std::vector<Entity> subscriptions) {
  const std::vector<Entity> twins = take_twins(subscriptions);
  if (std::ranges::all_of(subscriptions, is_humble)) return subscriptions;
  // What is sent to the modern ones crosses the bridge as well.
  for (Entity& subscription : subscriptions) {
    const auto twin = std::ranges::find_if(
        twins, [&](const Entity& each) { return is_twin_of(each, subscription); });
    if (is_humble(subscription) && twin != twins.end()) subscription = *twin;
  }
  return subscriptions;
}

}  // namespace rozen::graph

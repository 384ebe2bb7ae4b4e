#pragma once

#include <vector>

#include "access/policy.hpp"
#include "rozen/graph.hpp"

// What a running system does.

namespace rozen::access {

/// Every node's endpoints. One whose name is not valid is left out with a warning.
std::vector<Entity> endpoints_in(const Graph& graph);

Activity activity_of(const Entity& endpoint);

/// Who gets a role: everyone together, or the holder of each enclave's or node's certificate.
enum class Grouping { All, Enclave, Node };

/// Allows what these endpoints do. Throws `NotFound` if there are none.
Policy policy_of(const std::vector<Entity>& endpoints, Grouping grouping);

}  // namespace rozen::access

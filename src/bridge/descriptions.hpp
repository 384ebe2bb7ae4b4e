#pragma once

#include "bridge/network.hpp"
#include "rozen/registry.hpp"

// Both ends of `~/get_type_description`, on the modern side.

namespace rozen::bridge {

/// That service of a node, or of an endpoint's node.
Entity description_service(Entity node);

/// Answers for a Humble node, which cannot.
Declared serve_descriptions(Network& modern, const Entity& service, const Registry& registry);

/// Asks an endpoint's node for its type. `on_end` gets the layout, or else the reason, on any
/// thread.
void ask_for_description(Network& modern, const Entity& endpoint, const Limits& limits,
                         std::function<void(TypePtr, std::string)> on_end);

}  // namespace rozen::bridge

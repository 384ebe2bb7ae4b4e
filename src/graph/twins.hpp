#pragma once

#include <string_view>
#include <vector>

#include "rozen/entity.hpp"

// Where both sides of a bridge are one network, an endpoint has a twin: its mirror, which has the
// same name in the other side's format. A tool that follows both formats would reach it twice.

namespace rozen::graph {

inline constexpr std::string_view mirror_enclave = "/_rozen_bridge";
/// What the name of a mirrored node begins with, where its original's would be the same.
inline constexpr std::string_view twin_prefix = "_bridged_";

/// Whether a bridge announces it for another entity.
inline bool is_mirror(const Entity& entity) { return entity.enclave == mirror_enclave; }

/// Whether it is the mirror of one that is in the same graph.
inline bool is_twin(const Entity& entity) {
  return is_mirror(entity) && entity.node_name.starts_with(twin_prefix);
}

/// What a bridge sends in place of the GID of a client, or of a publisher that has no mirror yet,
/// begins with this.
inline constexpr std::string_view stand_in_mark = "rzbridge";
bool is_stand_in(const Gid& gid);

// These take endpoints of one name and kind.

bool is_twin_of(const Entity& twin, const Entity& original);

/// Removes the mirrors whose originals are there too, and returns them.
std::vector<Entity> take_twins(std::vector<Entity>& endpoints);

/// Those in whose formats to publish, for each original to get a message once.
std::vector<Entity> reached_once(std::vector<Entity> subscriptions);

}  // namespace rozen::graph

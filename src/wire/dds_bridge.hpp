#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/entity.hpp"

// The tokens of zenoh-bridge-ros2dds. A bridge has `@/<id>/@ros2_lv`, and for each topic, service
// or action on its DDS side `.../<kind>/<key>/<type>`, followed for a topic by `/<qos>`.

namespace rozen::wire {

inline constexpr std::string_view dds_bridge_tokens = "@/*/@ros2_lv/**";

/// What a token stands for; nothing if it is malformed. A bridge's own token gives the node that
/// all its endpoints belong to, and an action's gives its five endpoints. rozen's give none.
std::optional<std::vector<Entity>> parse_dds_bridge_token(std::string_view token);

/// The token that has bridges offer an endpoint on DDS, if it takes one.
std::optional<std::string> dds_bridge_token(const Entity& endpoint);

/// A key or a type is one chunk of a token.
std::string unescape_dds_bridge_chunk(std::string_view chunk);

inline constexpr std::uint64_t dds_bridge_node_id = std::numeric_limits<std::uint64_t>::max();

/// Whether a bridge announced it, on behalf of nodes that run DDS.
inline bool is_behind_dds_bridge(const Entity& entity) {
  return entity.node_id == dds_bridge_node_id;
}

}  // namespace rozen::wire

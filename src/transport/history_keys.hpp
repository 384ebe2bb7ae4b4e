#pragma once

#include <string>
#include <string_view>

#include "support/report.hpp"
#include "transport/zenoh.hpp"

// How Zenoh's advanced publishers and subscribers name themselves.

namespace rozen::transport {

/// A publisher that numbers its samples, and any subscriber.
inline std::string source_name(const z_entity_global_id_t& id) {
  return formatted("{}/{}", to_string(z_entity_global_id_zid(&id)), z_entity_global_id_eid(&id));
}

/// The other publishers are told apart only by their session, whose clock orders their samples.
inline constexpr std::string_view unnumbered_suffix = "/uhlc";
inline std::string source_name(const z_id_t& session) {
  return to_string(session).append(unnumbered_suffix);
}

/// What a publisher's name follows, in the key of its token, its history and its heartbeats.
inline std::string publishers_prefix(std::string_view key) {
  return formatted("{}/@adv/pub/", key);
}

}  // namespace rozen::transport

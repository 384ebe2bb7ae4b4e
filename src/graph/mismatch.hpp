#pragma once

#include <string>

#include "rozen/graph.hpp"

// Why a publisher and a subscription of one topic do not fit. Each `_mismatch` is a sentence with
// both sides and the remedy, or empty if they do fit.

namespace rozen::graph {

enum class KeyDifference { None, Type, Distro, Hash };

/// The kind at the other end of a topic or service.
EntityKind opposite_of(EntityKind kind);

/// What keeps two endpoints of one name apart.
KeyDifference key_difference(const Entity& one, const Entity& other);
/// Whether the publisher writes only to buffer keys, and the subscription names no backend.
bool is_outside_buffer_keys(const Entity& publisher, const Entity& subscription);

/// Their keys differ, so no data flows. It also takes a server and a client.
std::string type_mismatch(const Entity& publisher, const Entity& subscription);

/// The publisher offers less than was asked for. Data flows all the same, except perhaps on DDS.
std::string qos_mismatch(const Entity& publisher, const Entity& subscription);
/// The end of that sentence.
std::string_view shortfall_effect(const Entity& publisher, const Entity& subscription);

/// The publisher writes only for its buffer group, and the subscription stays out of it.
std::string buffer_mismatch(const Entity& publisher, const Entity& subscription);

/// Says that nothing serves a name, and which of the `known` services or actions is the nearest.
std::string no_server(const std::string& name, const std::vector<ServiceInfo>& known);

}  // namespace rozen::graph

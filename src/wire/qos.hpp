#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rozen/distro.hpp"
#include "rozen/qos.hpp"

namespace rozen::wire {

/// What an endpoint really has, and announces, when it asks for `qos`.
Qos actual_qos(Qos qos, Distro distro);

/// The QoS part of a token, in which defaults are left empty.
std::string format_qos(const Qos& qos);
std::optional<Qos> parse_qos(std::string_view text);

/// The policies in which a publisher offers less than a subscription requests; empty if none.
std::string qos_shortfall(const Qos& offered, const Qos& requested);

/// Whether a deadline, lifespan or lease sets a limit.
constexpr bool is_finite(Duration duration) { return duration < Qos::best_available_duration; }

constexpr bool is_latched(const Qos& qos) { return qos.durability == Durability::TransientLocal; }
constexpr bool is_reliable(const Qos& qos) { return qos.reliability == Reliability::Reliable; }

/// Reliable keep-all: what waits rather than drops.
constexpr bool is_lossless(const Qos& qos) {
  return is_reliable(qos) && qos.history == History::KeepAll;
}

}  // namespace rozen::wire

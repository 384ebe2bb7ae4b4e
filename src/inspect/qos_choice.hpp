#pragma once

#include <optional>

#include "rozen/qos.hpp"

namespace rozen::inspect {

/// What the user chose. The rest follows the other end.
struct QosChoice {
  std::optional<Qos> profile{};
  std::optional<Reliability> reliability{};
  std::optional<Durability> durability{};
  std::optional<History> history{};
  std::optional<std::size_t> depth{};
  std::optional<Liveliness> liveliness{};
  std::optional<Duration> lease{};

  Qos applied_to(const Qos& followed) const {
    Qos qos = profile.value_or(followed);
    qos.reliability = reliability.value_or(qos.reliability);
    qos.durability = durability.value_or(qos.durability);
    qos.history = history.value_or(qos.history);
    qos.depth = depth.value_or(qos.depth);
    qos.liveliness = liveliness.value_or(qos.liveliness);
    qos.lease = lease.value_or(qos.lease);
    if (qos.reliability == Reliability::BestAvailable) qos.reliability = followed.reliability;
    if (qos.durability == Durability::BestAvailable) qos.durability = followed.durability;
    return qos;
  }
};

}  // namespace rozen::inspect

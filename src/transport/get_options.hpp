#pragma once

#include "transport/zenoh.hpp"

namespace rozen::transport {

/// For a query to other sessions, whose replies all count.
inline z_get_options_t get_options(z_query_target_t target, std::uint64_t timeout_ms) {
  z_get_options_t settings;
  z_get_options_default(&settings);
  settings.target = target;
  settings.consolidation = z_query_consolidation_none();
  settings.allowed_destination = Z_LOCALITY_REMOTE;
  settings.timeout_ms = timeout_ms;
  return settings;
}

}  // namespace rozen::transport

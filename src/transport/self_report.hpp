#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rozen/options.hpp"
#include "rozen/payload.hpp"

// What sessions can tell about themselves, for the layers that do not see Zenoh.

namespace rozen::transport {

/// A session's page in Zenoh's admin space. Its text comes from the network.
struct SelfReport {
  struct Neighbour {
    std::string role;  ///< `router`, `peer` or `client`.
    std::string address;
    bool shares_memory = false;
  };

  std::string id;
  /// Where it listens.
  std::vector<std::string> locators;
  /// Not in the page: it is that of the key that was asked.
  std::string role{};
  /// Those that it has a direct link to, by id.
  std::map<std::string, Neighbour> neighbours{};
};

/// Where to ask for it. The id may be `*`.
std::string report_key(std::string_view id, std::string_view role);
std::optional<SelfReport> read_report(const Payload& answer);

/// Where to ask a peer who it knows to subscribe to a key, or to serve it.
std::string route_key(std::string_view peer, std::string_view key, bool is_topic);
/// Whether the answer names a router.
bool leads_to_router(const Payload& answer);

/// Why a session of this process cannot have the shared memory that it is set to use: a
/// sentence with the cause, then one with the remedy. Empty if it can, or is set to use none.
std::string shared_memory_obstacle(const Options& options);

}  // namespace rozen::transport

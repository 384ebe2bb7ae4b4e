#pragma once

#include <functional>
#include <string>
#include <vector>

#include "transport/self_report.hpp"
#include "transport/zenoh.hpp"

// What a session and its router say about themselves.

namespace rozen::transport {

enum class LinkChange { RouterJoined, OtherJoined, Leaving, Left };

/// Calls back, on Zenoh's threads and for as long as the session lives, with the other end's id.
void watch_links(const z_loaned_session_t* session,
                 std::function<void(std::string_view id, LinkChange)> callback);

/// The ids of the routers that the session is linked to now.
std::vector<std::string> linked_routers(const z_loaned_session_t* session);

/// Asks another session for its page. Nothing if it gives none within two seconds.
std::optional<SelfReport> fetch_report(const z_loaned_session_t* session, std::string_view id,
                                       std::string_view role);

/// Where a router's own session listens.
std::vector<std::string> router_locators(const z_loaned_session_t* router);

/// Whether the router sees this session at the very loopback socket that it has. Through a tunnel
/// or a container's published port it does not, and neither if its admin space is closed.
bool router_shares_loopback(const z_loaned_session_t* session);

}  // namespace rozen::transport

#pragma once

#include <future>

#include "inspect/inspector.hpp"
#include "transport/plain_session.hpp"

// What the tools for plain Zenoh keys share.

namespace rozen::inspect {

/// How long a router may take to answer.
inline constexpr std::chrono::seconds router_timeout{5};

/// Throws `NoRouter`.
transport::PlainSession plain_session(const Inspector& inspector);

/// As `spin_until`, for a condition that other threads change.
bool poll_until(Inspector& inspector, const std::function<bool()>& done, Duration timeout);

template <class Future>
bool is_ready(const Future& future) {
  return future.wait_for(Duration::zero()) == std::future_status::ready;
}

/// The tokens that match. Throws `Timeout` or `NoRouter` rather than give only some, and `Closed`
/// if the inspector is interrupted.
std::vector<std::string> tokens_matching(Inspector& inspector, std::string_view pattern);

/// Matches rmw_zenoh's tokens, in every domain.
inline constexpr std::string_view all_graph_tokens = "**/@ros2_lv/**";

/// An entity, and the prefix of its keys if its Zenoh session has a namespace, such as `robot1/`.
struct Announced {
  std::string prefix;
  Entity entity;
};
std::optional<Announced> read_graph_token(std::string_view token);

}  // namespace rozen::inspect

#pragma once

#include "bridge/route.hpp"

namespace rozen::bridge {

/// How long a goal's cancel and result wait for a server that has gone while its router is there.
inline constexpr std::chrono::seconds server_patience{5};
/// And for the router.
inline constexpr std::chrono::minutes router_patience{10};

/// Whether a request to this service may be sent again: an action's cancel and result.
bool is_repeatable(std::string_view service);

/// Takes requests on `course.to`, and makes them on `course.from`. Other than a repeatable one, a
/// request is sent at most once.
transport::QueryHandler call_forwarder(Course course);

}  // namespace rozen::bridge

#pragma once

#include "bridge/route.hpp"

namespace rozen::bridge {

/// `on_change` asks, from any thread, for another call of `follow`.
std::unique_ptr<Route> open_topic_route(Course course, Mirrors& mirrors, const TopicLimits& limits,
                                        std::function<void()> on_change);

}  // namespace rozen::bridge

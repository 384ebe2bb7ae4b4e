#pragma once

#include "endpoint/context_core.hpp"

namespace rozen::endpoint {

/// Whether `rozen bridge` could carry data between two ends that exchange none by themselves.
bool may_be_bridged(const ContextCore& context, const Entity& one, const Entity& other);

/// Listens to the endpoints of `own`'s name, and has `examine` look at each opposite end that
/// comes. If a bridge could carry that end, this waits a moment for one, or until the listening
/// ends, and passes over the end if one does. `examine` must not block or use the graph.
[[nodiscard]] graph::Cache::Listening watch_for_mismatches(
    ContextCore& context, const Entity& own, std::function<void(const Entity&)> examine,
    graph::Cache::Listener listener = {});

}  // namespace rozen::endpoint

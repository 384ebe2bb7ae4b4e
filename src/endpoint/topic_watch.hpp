#pragma once

#include "endpoint/scheduler.hpp"
#include "graph/cache.hpp"
#include "rozen/handle.hpp"

namespace rozen::endpoint {

/// Runs `callback` on the task now, and after each change to the endpoints of a name.
std::shared_ptr<Closable> start_topic_watch(std::shared_ptr<Task> task, graph::Cache& graph,
                                            const std::string& name,
                                            std::function<void()> callback);

}  // namespace rozen::endpoint

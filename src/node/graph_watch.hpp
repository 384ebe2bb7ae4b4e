#pragma once

#include "endpoint/scheduler.hpp"
#include "graph/cache.hpp"
#include "rozen/handle.hpp"

namespace rozen::node {

/// Runs `callback` on the task now, and after each change to the endpoints of a name.
std::shared_ptr<endpoint::Closable> start_name_watch(std::shared_ptr<endpoint::Task> task,
                                                     graph::Cache& graph, const std::string& name,
                                                     std::function<void()> callback);

/// Runs `callback` on the task for each entity that is there, comes or goes.
std::shared_ptr<endpoint::Closable> start_graph_watch(std::shared_ptr<endpoint::Task> task,
                                                      graph::Cache& graph,
                                                      graph::Cache::Listener callback);

}  // namespace rozen::node

#pragma once

#include "endpoint/scheduler.hpp"
#include "rozen/handle.hpp"
#include "rozen/qos.hpp"

namespace rozen::endpoint {

/// Throws `InvalidArgument` unless the period is positive.
std::shared_ptr<Closable> start_timer(std::shared_ptr<Task> task, Duration period,
                                      std::function<void()> callback);

}  // namespace rozen::endpoint

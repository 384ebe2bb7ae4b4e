#pragma once

#include "endpoint/scheduler.hpp"
#include "rozen/clock.hpp"
#include "rozen/handle.hpp"

namespace rozen::node {

/// Throws `InvalidArgument` unless the period is positive.
std::shared_ptr<endpoint::Closable> start_timer(std::shared_ptr<endpoint::Task> task,
                                                const Clock& clock, Duration period,
                                                std::function<void()> callback);

std::shared_ptr<endpoint::Closable> start_jump_watch(std::shared_ptr<endpoint::Task> task,
                                                     const Clock& clock,
                                                     std::function<void(const TimeJump&)> callback);

}  // namespace rozen::node

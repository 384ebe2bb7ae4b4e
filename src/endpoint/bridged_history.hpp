#pragma once

#include "endpoint/context_core.hpp"

namespace rozen::endpoint {

/// A DDS bridge reads a latched topic only while someone listens. So it first gives a newcomer what
/// it kept from earlier, and a moment later what DDS has now. Where that can happen, this wraps
/// `handler` so that it gets only the newest of the two, once.
transport::SampleHandler settle_bridged_history(ContextCore& context, const Entity& subscription,
                                                transport::SampleHandler handler);

}  // namespace rozen::endpoint

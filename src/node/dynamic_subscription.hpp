#pragma once

#include "endpoint/host.hpp"
#include "rozen/dynamic_subscription.hpp"

namespace rozen::node {

DynamicSubscription subscribe_dynamic(endpoint::Host& host, std::string_view topic,
                                      DynamicCallback callback, SubscriptionOptions options);

}  // namespace rozen::node

#include "rozen/subscription.hpp"

#include "endpoint/subscription_core.hpp"

namespace rozen {

using Core = endpoint::SubscriptionCore;

std::optional<Sample> RawSubscription::receive(Duration timeout) {
  return core<Core>().receive(timeout);
}
std::optional<Sample> RawSubscription::latest() { return core<Core>().latest(); }
void RawSubscription::when_ready(std::function<void()> wake) {
  core<Core>().when_ready(std::move(wake));
}
SubscriptionStatistics RawSubscription::statistics() const { return core<Core>().statistics(); }

bool RawSubscription::wait_for_publishers(std::size_t count, Duration timeout) const {
  return core<Core>().wait_for_matches(count, timeout);
}

std::size_t RawSubscription::publisher_count() const {
  core<Core>().check_open();
  return core<Core>().matched();
}

const Entity& RawSubscription::entity() const { return core<Core>().entity(); }

}  // namespace rozen

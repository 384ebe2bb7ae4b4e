#include "rozen/input.hpp"

#include "node/stamp.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen {

Input::Input(std::string topic, EndpointType type)
    : topic_(std::move(topic)),
      type_(std::move(type)),
      stamp_of_(node::starts_with_stamp(type_.layout.get()) ? node::leading_stamp : nullptr) {}

RawSubscription Input::subscribe(Node& node, SampleCallback callback,
                                 SubscriptionOptions options) const {
  return node.subscribe(topic_, type_, std::move(callback), std::move(options));
}

void Input::require_stamp() const {
  if (stamp_of_ != nullptr) return;
  fail(ErrorCode::InvalidArgument, "the type of {} has no header or stamp to go by", topic_);
}

std::optional<Time> Input::stamp_of(const Sample& sample) try {
  return stamp_of_(sample);
} catch (const Error& error) {
  ++unreadable_;
  if (passed_milestone(unreadable_ - 1, unreadable_)) {
    warn("passed over a message on {} ({} so far): {}", topic_, unreadable_, error.what());
  }
  return std::nullopt;
}

}  // namespace rozen

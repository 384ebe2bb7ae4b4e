#include "rozen/input.hpp"

#include "rozen/type.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"

namespace rozen {
namespace {

bool starts_with_stamp(const Type* type) {
  if (type == nullptr || type->fields.empty()) return false;
  const Field& first = type->fields.front();
  if (!first.nested || first.arity != Arity::Single) return false;
  if (first.name == "header") return starts_with_stamp(first.nested.get());
  return first.name == "stamp" && first.nested->name == "builtin_interfaces/msg/Time";
}

Time leading_stamp(const Sample& sample) {
  cdr::Reader reader(sample.payload);
  const std::chrono::seconds seconds(reader.read<std::int32_t>());
  return Time(seconds + Duration(reader.read<std::uint32_t>()));
}

}  // namespace

Input::Input(std::string topic, EndpointType type)
    : topic_(std::move(topic)),
      type_(std::move(type)),
      stamp_of_(starts_with_stamp(type_.layout.get()) ? leading_stamp : nullptr) {}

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

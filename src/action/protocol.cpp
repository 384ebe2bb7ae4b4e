#include "action/protocol.hpp"

#include "cdr/builder.hpp"
#include "rozen/action_msgs/msg/goal_status_array.hpp"
#include "rozen/action_msgs/srv/cancel_goal.hpp"
#include "rozen/clock.hpp"
#include "support/report.hpp"

namespace rozen::action {
namespace {

using endpoint::part_of;
using unique_identifier_msgs::msg::UUID;

constexpr std::size_t room_for_wrapping = 64;

}  // namespace

Protocol::Protocol(endpoint::ContextCore& context, const EndpointType& type,
                   const std::string& name, Role role)
    : type_(context, type, name),
      goal_(converter("goal", role == Role::Client)),
      feedback_(converter("feedback", role == Role::Server)),
      result_(converter("result", role == Role::Server)) {}

Converter Protocol::converter(std::string_view field, bool is_outward) const {
  if (!type_.layout)
    fail(ErrorCode::InvalidArgument, "an action needs the layout of {}", type_.name);
  const TypePtr& own = part_of(type_.own_layout, field);
  const TypePtr& wire = part_of(type_.layout, field);
  return {is_outward ? own : wire, is_outward ? wire : own, type_.limits};
}

EndpointType Protocol::type_of(const wire::ActionPart& part) const {
  const TypePtr& layout = !part.field.empty() ? part_of(type_.layout, part.field)
                          : part.suffix == wire::cancel_goal.suffix
                              ? EndpointType::of<action_msgs::srv::CancelGoal>().layout
                              : rozen::type_of<action_msgs::msg::GoalStatusArray>();
  return {layout->name, is_humble() ? type_.hash : layout->hash, layout};
}

GoalId Protocol::read_id(const Payload& message) { return decode<UUID>(message).uuid; }
Payload Protocol::result_request(const GoalId& id) { return encode(UUID{id}); }

Payload Protocol::wrap(const GoalId& id, const Payload& contents,
                       const Converter& converter) const {
  cdr::Builder out(type_.limits, contents.size() + room_for_wrapping);
  std::memcpy(out.extend(id.size(), 1), id.data(), id.size());
  cdr::Reader reader(contents);
  converter.convert(reader, out);
  return std::move(out).finish();
}

Payload Protocol::unwrap(const Payload& message, const Converter& converter) const {
  cdr::Reader reader(message);
  reader.skip(sizeof(GoalId), 1);
  cdr::Builder out(type_.limits, message.size());
  converter.convert(reader, out);
  return std::move(out).finish();
}

bool Protocol::read_acceptance(const Payload& response) {
  return cdr::Reader(response).read<bool>();
}

Payload Protocol::goal_response(bool accepted, Time time) {
  const auto stamp = to_stamp<builtin_interfaces::msg::Time>(time);
  const Limits limits;
  cdr::Builder out(limits);
  out.number(std::uint8_t{accepted});
  out.number(stamp.sec);
  out.number(stamp.nanosec);
  return std::move(out).finish();
}

GoalStatus Protocol::read_status(const Payload& response) {
  return static_cast<GoalStatus>(cdr::Reader(response).read<std::int8_t>());
}

GoalResult<Payload> Protocol::read_result(const Payload& response) const {
  cdr::Reader reader(response);
  const auto status = static_cast<GoalStatus>(reader.read<std::int8_t>());
  cdr::Builder out(type_.limits, response.size() + room_for_wrapping);
  result_.convert(reader, out);
  return {status, std::move(out).finish()};
}

Payload Protocol::result_response(GoalStatus status, const std::optional<Payload>& result) const {
  cdr::Builder out(type_.limits, (result ? result->size() : 0) + room_for_wrapping);
  out.number(static_cast<std::int8_t>(status));
  if (result) {
    cdr::Reader reader(*result);
    result_.convert(reader, out);
  } else {
    out.default_of(cdr::Plan(part_of(type_.layout, "result"), type_.limits).root());
  }
  return std::move(out).finish();
}

}  // namespace rozen::action

#include "inspect/text_client.hpp"

#include "endpoint/wire_type.hpp"
#include "inspect/lookup.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::inspect {
namespace {

TextCodec codec_for(const Inspector& inspector, const EndpointType& type, std::string_view part) {
  return TextCodec(endpoint::part_of(type.layout, part), inspector.limits());
}

}  // namespace

TextClient::TextClient(Inspector& inspector, std::string_view service, std::string_view type_name,
                       Duration discovery_timeout)
    : name(Inspector::resolve(service)),
      type(type_for(inspector, NameKind::Service, name, type_name)),
      request(codec_for(inspector, type, "request_message")),
      response(codec_for(inspector, type, "response_message")),
      inspector_(inspector),
      client_(inspector.node().client(name, type, {.discovery_timeout = discovery_timeout})) {}

std::optional<Payload> TextClient::call(const Payload& payload, Duration timeout) {
  if (inspector_.is_interrupted()) return std::nullopt;
  const auto reply = client_.call_async(payload, timeout);
  if (!inspector_.spin_until([&] { return reply.ready(); })) return std::nullopt;
  return reply.get();
}

TextActionClient::TextActionClient(Inspector& inspector, std::string_view action,
                                   std::string_view type_name, Duration discovery_timeout)
    : name(Inspector::resolve(action)),
      type(type_for(inspector, NameKind::Action, name, type_name)),
      goal(codec_for(inspector, type, "goal")),
      result(codec_for(inspector, type, "result")),
      feedback(codec_for(inspector, type, "feedback")),
      client(inspector.node().action_client(name, type, {.discovery_timeout = discovery_timeout})),
      inspector_(inspector) {}

bool TextActionClient::wait_for(const FutureBase& future, Duration timeout) {
  // Through the executor, so that the feedback before it has been heard.
  const auto has_ended = std::make_shared<bool>(false);
  Future<int>(future, {}).then([has_ended](const auto&) { *has_ended = true; });
  return inspector_.spin_until([&] { return *has_ended; }, timeout);
}

GoalId parse_goal_id(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '-');
  GoalId id;
  for (std::size_t i = 0; i < id.size(); ++i) {
    const auto byte = digits.size() == 2 * id.size()
                          ? parse_integer<std::uint8_t>(digits.substr(2 * i, 2), 16)
                          : std::nullopt;
    if (!byte) fail(ErrorCode::InvalidArgument, "a goal id is 32 hex digits, not '{:.80}'", text);
    id[i] = *byte;
  }
  return id;
}

std::string_view to_string(CancelCode code) {
  switch (code) {
    case CancelCode::Accepted: return "accepted";
    case CancelCode::UnknownGoal: return "unknown goal";
    case CancelCode::AlreadyEnded: return "already ended";
    default: return "rejected";
  }
}

}  // namespace rozen::inspect

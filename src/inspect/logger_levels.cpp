#include "inspect/logger_levels.hpp"

#include "inspect/log_follower.hpp"
#include "inspect/lookup.hpp"
#include "rozen/rcl_interfaces/srv/get_logger_levels.hpp"
#include "rozen/rcl_interfaces/srv/set_logger_levels.hpp"
#include "support/report.hpp"

namespace rozen::inspect {
namespace {

using rcl_interfaces::srv::GetLoggerLevels;
using rcl_interfaces::srv::SetLoggerLevels;

template <class S>
typename S::Response call(Inspector& inspector, const std::string& node, std::string_view suffix,
                          const typename S::Request& request) {
  const std::string service = formatted("{}/{}", node, suffix);
  if (inspector.others(service, EntityKind::Service).empty()) {
    fail(ErrorCode::NoServer,
         "{} does not serve {}. A node has to enable its logger services, and Humble has none; "
         "or start it with --ros-args --log-level LEVEL",
         node, service);
  }
  const EndpointType type = type_for(inspector, NameKind::Service, service, Message<S>::name);
  return decode<typename S::Response>(inspector.node().client(service, type).call(encode(request)));
}

template <class Answer>
Answer only_one(const std::string& node, const std::vector<Answer>& answers) {
  if (answers.size() != 1)
    fail(ErrorCode::BadPayload, "{} gave {} answers for one logger", node, answers.size());
  return answers.front();
}

}  // namespace

std::optional<LogLevel> logger_level(Inspector& inspector, const std::string& node,
                                     const std::string& logger) {
  const auto response = call<GetLoggerLevels>(inspector, node, "get_logger_levels", {{logger}});
  const std::uint32_t level = only_one(node, response.levels).level;
  return level == 0 ? std::nullopt : std::optional(level_of(level));
}

void set_logger_level(Inspector& inspector, const std::string& node, const std::string& logger,
                      std::optional<LogLevel> level) {
  SetLoggerLevels::Request request;
  request.levels.push_back({logger, level ? static_cast<std::uint32_t>(*level) : 0});
  const auto result =
      only_one(node, call<SetLoggerLevels>(inspector, node, "set_logger_levels", request).results);
  if (!result.successful) fail(ErrorCode::Refused, "{} refused: {}", node, result.reason);
}

}  // namespace rozen::inspect

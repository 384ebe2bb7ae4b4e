#include <memory>

#include "inspect/text_client.hpp"
#include "output.hpp"
#include "service_request.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string action;
  std::optional<std::string> id;
};

Exit cancel(const Arguments& arguments, const Common& common) {
  const CancelRequest request{.id = arguments.id.transform(inspect::parse_goal_id)};
  inspect::Inspector inspector(common.options);
  inspect::TextActionClient action(inspector,
                                   require(inspector, inspect::NameKind::Action, arguments.action),
                                   "", ClientOptions().discovery_timeout);
  const CancelResult answer = action.client.cancel(request).get();
  for (const GoalId& id : answer.canceling) {
    try_print_line(common.json ? formatted(R"({{"id":"{}"}})", to_hex(id))
                               : formatted("Canceling goal {}", to_hex(id)));
  }
  if (!answer.canceling.empty()) return Exit::Done;
  fail(ErrorCode::Refused, "the server of {} canceled nothing: {}", action.name,
       answer.code == CancelCode::UnknownGoal    ? "it does not know that goal"
       : answer.code == CancelCode::AlreadyEnded ? "that goal has ended"
                                                 : "it refused, or no goal is running");
}

}  // namespace

void declare_cancel_goal(Command& action) {
  auto arguments = std::make_shared<Arguments>();
  action.verb("cancel", "Cancel a goal that anyone sent, or all")
      .required("action", &arguments->action, "Its name")
      .argument("id", &arguments->id, "The goal's, as send_goal printed it [every goal]")
      .example("rozen action cancel /drive")
      .runs([arguments](const Common& common) { return cancel(*arguments, common); });
}

}  // namespace rozen::cli

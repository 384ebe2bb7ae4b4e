#include "action/actions.hpp"
#include "action/goal_table.hpp"
#include "rozen/action_msgs/srv/cancel_goal.hpp"
#include "rozen/clock.hpp"
#include "support/report.hpp"

namespace rozen {
namespace action {
namespace {

using action_msgs::srv::CancelGoal;

/// Puts each request to the program. The services own it, so it lasts while one of them runs.
struct Gatekeeper {
  void on_goal(const Sample& request, RawResponder responder) const {
    const GoalId id = Protocol::read_id(request.payload);
    const Payload contents = table->protocol.read_goal(request.payload);
    GoalResponse verdict = GoalResponse::Reject;
    if (const std::string_view obstacle = table->obstacle(id); !obstacle.empty()) {
      warn("rejected a goal of {}: {}", table->name, obstacle);
    } else {
      guarded("on_goal", [&] {
        verdict = handlers.on_goal ? handlers.on_goal(contents) : GoalResponse::Execute;
      });
    }
    const auto goal = verdict == GoalResponse::Reject
                          ? nullptr
                          : table->add(id, verdict == GoalResponse::Defer ? GoalStatus::Accepted
                                                                          : GoalStatus::Executing);
    if (!goal) return responder.send(Protocol::goal_response(false, {}));

    RawServerGoal handle(std::make_shared<GoalCore>(table, goal, contents));
    // ROS's clients pass over what they hear of a goal before this reply.
    responder.send(Protocol::goal_response(true, goal->accepted));
    table->publish_status();
    guarded("on_accepted", [&] { handlers.on_accepted(std::move(handle)); });
  }

  CancelGoal::Response on_cancel(const CancelGoal::Request& request) const {
    using Response = CancelGoal::Response;
    const GoalId& id = request.goal_info.goal_id.uuid;
    const Time until = from_stamp(request.goal_info.stamp);
    const bool has_id = id != GoalId();
    const bool has_time = until != Time();
    Response response{.return_code = has_id && !has_time ? Response::ERROR_UNKNOWN_GOAL_ID
                                                         : Response::ERROR_NONE};
    for (const GoalTable::GoalPtr& goal : table->goals()) {
      const bool is_selected = has_id && goal->id == id ? true
                               : has_time               ? goal->accepted <= until
                                                        : !has_id;
      if (!is_selected) continue;
      if (goal->status < GoalStatus::Canceling && !may_cancel(goal->id)) {
        response.return_code = Response::ERROR_REJECTED;
      } else if (table->advance(*goal, GoalStatus::Canceling)) {
        response.goals_canceling.push_back(
            {{goal->id}, to_stamp<builtin_interfaces::msg::Time>(goal->accepted)});
      } else if (has_id && !has_time) {
        response.return_code = Response::ERROR_GOAL_TERMINATED;
      }
    }
    if (!response.goals_canceling.empty()) response.return_code = Response::ERROR_NONE;
    return response;
  }

  bool may_cancel(const GoalId& id) const {
    bool may = false;
    guarded("on_cancel", [&] { may = !handlers.on_cancel || handlers.on_cancel(id); });
    return may;
  }

  void guarded(std::string_view handler, const std::function<void()>& call) const try {
    call();
  } catch (...) {
    log(LogLevel::Error,
        formatted("{} of {} threw: {}", handler, table->name, describe_exception()));
  }

  std::shared_ptr<GoalTable> table;
  RawActionHandlers handlers;
};

class ServerCore final : public endpoint::Closable {
 public:
  ServerCore(endpoint::Host& host, const std::string& name, const EndpointType& type,
             RawActionHandlers handlers, const ActionServerOptions& options)
      : table(std::make_shared<GoalTable>(host, name, type, options)) {
    const auto serve = [&](const wire::ActionPart& part, RequestHandler handler,
                           std::optional<CallbackGroup> group) {
      return host.service(part.name_in(name), table->protocol.type_of(part), std::move(handler),
                          {.group = std::move(group)});
    };
    const auto keeper = std::make_shared<const Gatekeeper>(Gatekeeper{table, std::move(handlers)});
    // No code of the program's is needed for a result, so it need not wait for the executor.
    get_result_ = serve(
        wire::get_result,
        [goals = table](const Sample& request, RawResponder responder) {
          goals->request_result(Protocol::read_id(request.payload), std::move(responder));
        },
        host.context->background());
    cancel_goal_ =
        serve(wire::cancel_goal,
              request_handler<CancelGoal>(std::bind_front(&Gatekeeper::on_cancel, keeper)),
              options.group);
    send_goal_ =
        serve(wire::send_goal, std::bind_front(&Gatekeeper::on_goal, keeper), options.group);
  }
  ~ServerCore() override { close(); }

  void interrupt() noexcept override { table->abort_all(); }
  void close() noexcept override {
    interrupt();
    for (Service* service : {&send_goal_, &cancel_goal_, &get_result_}) service->close();
    table->close();
  }

  const std::shared_ptr<GoalTable> table;

 private:
  Service get_result_;
  Service cancel_goal_;
  Service send_goal_;
};

}  // namespace

ActionServer open_server(endpoint::Host& host, std::string_view name, const EndpointType& type,
                         RawActionHandlers handlers, const ActionServerOptions& options) {
  const std::string full_name = host.resolve(name, wire::NameKind::Action);
  if (!handlers.on_accepted)
    fail(ErrorCode::InvalidArgument, "the action {} needs on_accepted", full_name);
  return host.adopt<ActionServer>(
      std::make_shared<ServerCore>(host, full_name, type, std::move(handlers), options));
}

}  // namespace action

std::vector<GoalInfo> ActionServer::goals() const {
  std::vector<GoalInfo> goals;
  for (const auto& goal : core<action::ServerCore>().table->goals())
    goals.push_back({goal->id, goal->accepted, goal->status});
  return goals;
}

}  // namespace rozen

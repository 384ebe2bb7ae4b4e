#include <algorithm>

#include "mcp/ros_goal.hpp"
#include "mcp/ros_tools.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {
namespace {

using namespace std::chrono_literals;
using inspect::Inspector;
using inspect::TextActionClient;
using GoalPtr = std::shared_ptr<WatchedGoal>;
using State = WatchedGoal::State;

bool has_ended(const GoalPtr& goal) { return goal->await(&State::has_ended, 0s).has_ended(); }

/// The goals that this server follows, and the last few that have ended. Thread-safe.
class Goals {
 public:
  GoalPtr find(const std::string& action, const GoalId& id) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(
        goals_, [&](const GoalPtr& goal) { return goal->id == id && goal->action_name == action; });
    return found == goals_.end() ? nullptr : *found;
  }

  void make_room() {
    constexpr std::size_t most_goals = 64;
    const std::lock_guard lock(mutex_);
    if (goals_.size() < most_goals) return;
    const auto oldest = std::ranges::find_if(goals_, has_ended);
    if (oldest == goals_.end())
      fail(ErrorCode::LimitExceeded, "{} goals are running already: cancel some", most_goals);
    goals_.erase(oldest);
  }

  GoalPtr add(const GoalPtr& goal) {
    const std::lock_guard lock(mutex_);
    if (is_closed_) goal->stop();
    std::erase_if(goals_,
                  [&](const GoalPtr& known) { return known->id == goal->id && has_ended(known); });
    return goals_.emplace_back(goal);
  }

  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    for (const GoalPtr& goal : goals_) goal->stop();
    const SteadyTime give_up = deadline_after(2s);
    for (const GoalPtr& goal : goals_) goal->await(&State::has_ended, give_up - SteadyClock::now());
  }

 private:
  std::mutex mutex_;
  std::vector<GoalPtr> goals_;
  bool is_closed_ = false;
};

/// Waits for the end as long as the call asks, and in any case for the server's answer.
Result report(Call& call, WatchedGoal& goal, MessageShelf& shelf) {
  const SteadyTime start = SteadyClock::now();
  const SteadyTime until = deadline_after(duration_of(call, "wait"));
  const auto is_enough = [&](const State& state) {
    if (state.has_ended()) return true;
    const bool has_waited = SteadyClock::now() > start + 5s;
    if (state.outage) return has_waited;
    return SteadyClock::now() >= until && (state.status != GoalStatus::Unknown || has_waited);
  };
  State state;
  while (!is_enough(state = goal.await(is_enough, 50ms)) && !call.is_cancelled())
    call.progress(to_seconds(SteadyClock::now() - start), to_seconds(until - start),
                  to_string(state.status));
  if (const auto& error = state.has_ended() ? state.failure : state.outage)
    fail(error->code(), "goal {}: {}", to_hex(goal.id), error->what());

  Json result{{"goal_id", to_hex(goal.id)},
              {"status", to_string(state.status)},
              {"ended", state.has_ended()},
              {"feedback_count", state.feedback_count}};
  const inspect::SummaryOptions options{.most_elements = 8 * MessageShelf::usual_elements,
                                        .most_bytes = call.most_json_bytes() / 10 * 9};
  if (state.result) {
    shelf.show(result, "result", goal.result_type, *state.result, options);
  } else if (state.feedback) {
    shelf.show(result, "feedback", goal.feedback_type, *state.feedback, options);
  }
  return result;
}

std::string action_of(const Call& call) {
  return Inspector::resolve(call.get<std::string>("action"));
}

Result send_goal(Call& call, Goals& goals, MessageShelf& shelf) {
  const std::string action = action_of(call);
  check_write(call, action);
  goals.make_room();
  const auto send = [&](TextActionClient& client, GoalCallbacks<Payload> callbacks) {
    const std::string value = value_text(call, "goal");
    const Payload goal = client.goal.encode(value);
    call.policy().check_limits(action, client.goal.type(), goal);
    note_write(call, "send goal", action, value);
    return client.client.send_goal(goal, std::move(callbacks));
  };
  const GoalPtr goal = goals.add(
      std::make_shared<WatchedGoal>(call.inspector().shared_link(), action,
                                    call.find<std::string>("type").value_or(""), send, true));
  Result result = report(call, *goal, shelf);
  // The agent never learns this goal's id, and so could not cancel it.
  if (call.is_cancelled()) goal->stop();
  return result;
}

Result follow_goal(Call& call, Goals& goals, MessageShelf& shelf) {
  const std::string action = action_of(call);
  if (!call.has("goal_id")) {
    TextActionClient client(call.inspector(), action, "", discovery_timeout);
    const Timer poll = call.inspector().node().timer(10ms, [] {});
    // A server that has had no goal has published no list.
    call.inspector().spin_until([&] { return !client.client.goals().empty(); }, 500ms);
    Json listed = Json::array();
    for (const GoalInfo& goal : client.client.goals())
      listed.push_back({{"goal_id", to_hex(goal.id)}, {"status", to_string(goal.status)}});
    return Json{{"goals", std::move(listed)}};
  }
  const GoalId id = inspect::parse_goal_id(call.get<std::string>("goal_id"));
  GoalPtr goal = goals.find(action, id);
  // After a lost link the goal may be there still.
  if (!goal || goal->await(&State::has_ended, 0s).failure) {
    goals.make_room();
    const auto attach = [&](TextActionClient& client, GoalCallbacks<Payload> callbacks) {
      return client.client.attach(id, std::move(callbacks));
    };
    goal = goals.add(
        std::make_shared<WatchedGoal>(call.inspector().shared_link(), action, "", attach, false));
  }
  return report(call, *goal, shelf);
}

Result cancel_goal(Call& call) {
  const std::string action = action_of(call);
  check_write(call, action);
  const auto text = call.get<std::string>("goal_id");
  const CancelRequest request{.id = text == "all" ? std::nullopt
                                                  : std::optional(inspect::parse_goal_id(text))};
  TextActionClient client(call.inspector(), action, "", discovery_timeout);
  note_write(call, "cancel", action, text);
  const auto reply = client.client.cancel(request);
  if (!client.wait_for(reply, 10s))
    fail(ErrorCode::Timeout,
         "{} did not answer the cancel within 10 s: the goal may still be running", action);
  const CancelResult answer = reply.get();
  if (answer.code == CancelCode::Rejected)
    fail(ErrorCode::Refused, "{} refused to cancel: the goal goes on", action);
  if (answer.code == CancelCode::UnknownGoal)
    fail(ErrorCode::UnknownGoal, "{} knows no goal {}; ros_follow_goal lists its goals", action,
         text);
  Json canceling = Json::array();
  for (const GoalId& id : answer.canceling) canceling.push_back(to_hex(id));
  return Json{{"answer", inspect::to_string(answer.code)}, {"canceling", std::move(canceling)}};
}

}  // namespace

void add_goal_tools(Tools& tools, const Shelf& shelf) {
  const auto goals = std::make_shared<Goals>();
  const Argument action =
      Argument("action", Argument::String, "Such as /navigate_to_pose").required();
  const Argument wait = seconds("wait", "Seconds to wait for the end", 10);
  tools.push_back(
      {.name = "ros_send_goal",
       .title = "Send a goal",
       .description = "Sends an action a goal. Returns its id and status, with its result or "
                      "newest feedback. The goal goes on after `wait`, "
                      "until it ends, is canceled or this server exits. This can move the robot. "
                      "Needs --allow-write ACTION.",
       .annotations = acts,
       .arguments = {action,
                     Argument("goal", Argument::Any,
                              "An object; fields that are left out take their default")
                         .required(),
                     wait,
                     Argument("type", Argument::String, "Needed only if the graph does not tell")},
       .run = [goals, shelf](Call& call) { return send_goal(call, *goals, *shelf); },
       .at_exit = [goals] { goals->close(); }});
  tools.push_back(
      {.name = "ros_follow_goal",
       .title = "Follow a goal",
       .description = "The status of a goal that anyone sent, with its result or newest feedback. "
                      "Without goal_id, lists the action's goals.",
       .arguments = {action, Argument("goal_id", Argument::String, "32 hex digits"), wait},
       .run = [goals, shelf](Call& call) { return follow_goal(call, *goals, *shelf); }});
  tools.push_back(
      {.name = "ros_cancel_goal",
       .title = "Cancel a goal",
       .description = "Asks an action to cancel a goal; ros_follow_goal shows how it ends. Needs "
                      "--allow-write ACTION.",
       .annotations = {.read_only = false, .idempotent = true},
       .arguments = {action,
                     Argument("goal_id", Argument::String, "32 hex digits, or \"all\"").required()},
       .run = cancel_goal});
}

}  // namespace rozen::mcp

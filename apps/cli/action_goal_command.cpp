#include <csignal>
#include <memory>

#include "goal_guard.hpp"
#include "inspect/text_client.hpp"
#include "output.hpp"
#include "service_request.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;

/// For the answer to a cancel, and then again for the goal to end.
constexpr std::chrono::seconds cancel_timeout = 30s;

struct Arguments : Request {
  bool feedback = false;
};

/// Tells how a goal goes. Losing stdout interrupts the inspector, so that the goal is canceled.
class Narrator {
 public:
  Narrator(inspect::Inspector& inspector, bool json)
      : inspector_(inspector), json_(json), watch_(inspector.node().timer(100ms, [this] {
          if (is_output_closed()) lose_output();
        })) {}

  bool is_heard() const { return is_heard_; }

  /// `fields` are further members of the JSON object, each after a comma.
  void tell(std::string_view event, std::string_view text, std::string_view fields = {}) try {
    if (is_heard_) print_line(json_ ? formatted(R"({{"event":"{}"{}}})", event, fields) : text);
  } catch (const std::exception&) {
    lose_output();
  }

  void show(std::string_view event, std::string_view heading, const TextCodec& codec,
            const Payload& payload) try {
    if (json_) return tell(event, "", formatted(R"(,"{}":{})", event, codec.to_json(payload)));
    tell(event, std::string(heading) + codec.to_yaml(payload));
  } catch (const Error& error) {
    warn("passed over the {}: {}", event, error.what());
  }

 private:
  void lose_output() {
    is_heard_ = false;
    inspector_.interrupt();
  }

  inspect::Inspector& inspector_;
  const bool json_;
  bool is_heard_ = true;
  Timer watch_;
};

/// Neither a quit nor a terminal that closes, as when SSH drops, may leave the robot driving.
/// `nohup` still may.
void take_hangup_as_terminate() {
  for (const int number : {SIGHUP, SIGQUIT}) {
    if (std::signal(number, [](int) { std::raise(SIGTERM); }) == SIG_IGN)
      std::signal(number, SIG_IGN);
  }
}

/// Returns once the goal has ended.
void await_cancel(const RawClientGoal& goal, const Future<CancelResult>& answer,
                  const std::string& action, Narrator& narrator) {
  narrator.tell("canceling", "Canceling goal...");
  const auto give_up = [&](std::string_view reason) {
    if (goal.result().ready()) return;
    fail(ErrorCode::Refused, "the goal {} of {} may still be running: {}", to_hex(goal.id()),
         action, reason);
  };
  if (!answer.wait(cancel_timeout)) return give_up("the server did not answer the cancel");
  try {
    // Some servers also reject the cancel of a goal that has just ended.
    if (answer.get().canceling.empty() && !goal.result().wait(1s))
      fail(ErrorCode::Refused, "the server refused to cancel it");
  } catch (const Error& error) {
    return give_up(error.what());
  }
  if (!goal.result().wait(cancel_timeout))
    give_up(formatted("it has not ended {} s after the cancel", cancel_timeout.count()));
}

/// Tells the server's answer to the goal.
bool is_accepted(const RawClientGoal& goal, Narrator& narrator) {
  const std::string id = to_hex(goal.id());
  if (!goal.accepted().get()) {
    narrator.tell("rejected", "Goal was rejected.");
    return false;
  }
  narrator.tell("accepted", formatted("Goal accepted with ID: {}\n", id),
                formatted(R"(,"id":"{}")", id));
  return true;
}

Exit send_goal(Arguments& arguments, const Common& common) {
  arguments.complete(common.options.limits);
  inspect::Inspector inspector(common.options);
  const Interrupt interrupt(inspector);
  take_hangup_as_terminate();
  Narrator narrator(inspector, common.json);
  if (!common.json) narrator.tell("", "Waiting for an action server to become available...");
  arguments.await_server(inspector);
  inspect::TextActionClient action(inspector, arguments.name, arguments.type,
                                   ClientOptions().discovery_timeout);
  const Payload payload = action.goal.encode(arguments.values);
  // Sent to a server that is not yet in reach, a goal would wait where no cancel can stop it.
  action.client.wait_for_server(ClientOptions().discovery_timeout);
  narrator.show("goal", "Sending goal:\n     ", action.goal, payload);
  if (inspector.is_interrupted()) fail(ErrorCode::Closed, "interrupted: no goal was sent");

  GoalCallbacks<Payload> callbacks;
  if (arguments.feedback) {
    callbacks.on_feedback = [&](const Payload& feedback) {
      narrator.show("feedback", "Feedback:\n    ", action.feedback, feedback);
    };
  }
  const RawClientGoal goal = action.client.send_goal(payload, std::move(callbacks));
  const SteadyTime deadline = deadline_after(duration_of(arguments.timeout));
  GoalGuard guard(goal, deadline);
  if (inspector.is_interrupted()) std::ignore = guard.cancel();
  const auto time_left = [&] { return std::max(deadline - SteadyClock::now(), Duration::zero()); };
  // Without spinning, so that no feedback is told before the answer.
  while (!goal.accepted().wait(20ms) && !inspector.is_interrupted() && time_left() > 0s) {
  }
  const bool was_answered = goal.accepted().ready();
  try {
    if (was_answered && !is_accepted(goal, narrator)) return Exit::Failed;
  } catch (const Error& error) {
    // A server that is only slow would start a goal that nobody follows.
    if (error.code() == ErrorCode::Timeout) guard.cancel().wait(1s);
    throw;
  }
  if (!was_answered || !action.wait_for(goal.result(), time_left()) || guard.has_canceled()) {
    const Future<CancelResult> answer = guard.cancel();
    if (!inspector.is_interrupted())
      warn("the goal of {} did not end within {} s", action.name, arguments.timeout.value_or(0));
    await_cancel(goal, answer, action.name, narrator);
    if (!was_answered && !is_accepted(goal, narrator)) return Exit::Failed;
  }

  const auto [status, result] = goal.result().get();
  if (const std::uint64_t dropped = action.client.dropped_feedback())
    warn("feedback came faster than it was read: {} skipped", dropped);
  narrator.show("result", "Result:\n    ", action.result, result);
  const std::string ending = formatted("Goal finished with status: {}", to_string(status));
  narrator.tell("finished", ending, formatted(R"(,"status":"{}")", to_string(status)));
  if (!narrator.is_heard()) print_error(ending);
  return status == GoalStatus::Succeeded ? Exit::Done : Exit::Failed;
}

}  // namespace

void declare_send_goal(Command& action) {
  auto arguments = std::make_shared<Arguments>();
  Command command = action.verb("send_goal", "Send a goal and wait for its end; Ctrl-C cancels it");
  arguments->declare(command, inspect::NameKind::Action);
  command.flag("-f,--feedback", &arguments->feedback, "Print the feedback")
      .argument("-t,--timeout", &arguments->timeout,
                "Seconds to wait for a server [10 with a type, else 0], and then until the goal is "
                "canceled [never]")
      .example("rozen action send_goal /drive '{distance: 0.5}' --feedback")
      .runs([arguments](const Common& common) { return send_goal(*arguments, common); });
}

}  // namespace rozen::cli

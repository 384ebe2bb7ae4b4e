#include "mcp/ros_goal.hpp"

#include "mcp/ros_tools.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {

using namespace std::chrono_literals;

WatchedGoal::WatchedGoal(std::shared_ptr<inspect::Link> link, const std::string& action,
                         const std::string& type, const Start& start, bool is_ours)
    : action_name(action),
      inspector_(std::make_unique<inspect::Inspector>(std::move(link))),
      client_(std::make_unique<inspect::TextActionClient>(*inspector_, action, type,
                                                          discovery_timeout)) {
  feedback_type = client_->feedback.type();
  result_type = client_->result.type();
  const RawClientGoal goal = start(*client_, callbacks());
  id = goal.id();
  thread_ = std::jthread([this, goal, is_ours] { follow(goal, is_ours); });
}

GoalCallbacks<Payload> WatchedGoal::callbacks() {
  const auto on_feedback = [this](const Payload& feedback) {
    update([&] {
      state_.feedback = feedback;
      ++state_.feedback_count;
    });
  };
  return {on_feedback, [this](GoalStatus status) { update([&] { state_.status = status; }); }};
}

std::optional<Payload> WatchedGoal::await_result(RawClientGoal& goal, bool is_ours) {
  for (bool was_lost = false; client_->wait_for(goal.result(), forever); was_lost = true) {
    try {
      return goal.result().get().result;
    } catch (const Error& error) {
      // The goal may be running still, and it remains ours to cancel.
      const ErrorCode code = error.code();
      const bool is_lost = code == ErrorCode::ServerLost || code == ErrorCode::Timeout ||
                           (code == ErrorCode::NoServer && was_lost);
      if (!is_ours || !is_lost) throw;
      update([&] { state_.outage = error; });
    }
    do {
      inspector_->spin_for(100ms);
      if (inspector_->is_interrupted()) return std::nullopt;
    } while (!client_->client.wait_for_server(0s));
    goal = client_->client.attach(id, callbacks());
    update([&] { state_.outage.reset(); });
  }
  return std::nullopt;
}

void WatchedGoal::cancel(const RawClientGoal& goal) const try {
  log_write(formatted("cancel {} {}", action_name, to_hex(id)));
  const auto answer = goal.cancel();
  // Said before an exit is over. The wait goes on, since the cancel is held until a slow server has
  // accepted the goal.
  if (!answer.wait(1500ms))
    warn("{} has not answered the cancel of {}, which may still be running", action_name,
         to_hex(id));
  if (answer.get().code == CancelCode::Rejected)
    warn("{} refused to cancel {}, which goes on", action_name, to_hex(id));
} catch (const Error& error) {
  warn("could not cancel {} of {}, which may still be running: {}", to_hex(id), action_name,
       error.what());
}

void WatchedGoal::follow(RawClientGoal goal, bool is_ours) {
  std::optional<Payload> result;
  std::optional<Error> failure;
  try {
    result = await_result(goal, is_ours);
    if (!result) failure.emplace(ErrorCode::Closed, "this server has stopped following the goal");
    if (!result && is_ours) cancel(goal);
  } catch (const Error& error) {
    failure = error;
  }
  client_.reset();
  std::unique_ptr<inspect::Inspector> inspector;
  update([&] {
    inspector.swap(inspector_);
    state_.result = std::move(result);
    state_.failure = std::move(failure);
  });
}

void WatchedGoal::update(const std::function<void()>& change) {
  const std::lock_guard lock(mutex_);
  change();
  changed_.notify_all();
}

WatchedGoal::State WatchedGoal::await(const std::function<bool(const State&)>& is_enough,
                                      Duration timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, deadline_after(timeout), [&] { return is_enough(state_); });
  return state_;
}

void WatchedGoal::stop() {
  const std::lock_guard lock(mutex_);
  if (inspector_) inspector_->interrupt();
}

}  // namespace rozen::mcp

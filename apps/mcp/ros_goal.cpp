#include "mcp/ros_goal.hpp"

#include "mcp/ros_tools.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::mcp {

WatchedGoal::WatchedGoal(std::shared_ptr<inspect::Link> link, const std::string& action,
                         const std::string& type, const Start& start, bool is_ours)
    : action_name(action),
      inspector_(std::make_unique<inspect::Inspector>(std::move(link))),
      client_(std::make_unique<inspect::TextActionClient>(*inspector_, action, type,
                                                          discovery_timeout)) {
  feedback_type = client_->feedback.type();
  result_type = client_->result.type();
  const auto on_feedback = [this](const Payload& feedback) {
    update([&] {
      state_.feedback = feedback;
      ++state_.feedback_count;
    });
  };
  const RawClientGoal goal =
      start(*client_,
            {on_feedback, [this](GoalStatus status) { update([&] { state_.status = status; }); }});
  id = goal.id();
  thread_ = std::jthread([this, goal, is_ours] { follow(goal, is_ours); });
}

void WatchedGoal::follow(const RawClientGoal& goal, bool is_ours) {
  std::optional<Payload> result;
  std::optional<Error> failure;
  try {
    if (client_->wait_for(goal.result(), forever)) {
      result = goal.result().get().result;
    } else {
      failure.emplace(ErrorCode::Closed, "this server has stopped following the goal");
      if (is_ours) log_write(formatted("cancel {} {}", action_name, to_hex(id)));
      if (is_ours && !goal.cancel().wait(std::chrono::milliseconds(1500)))
        warn("{} did not answer the cancel of {}, which may still be running", action_name,
             to_hex(id));
    }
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

#include "action/goal_table.hpp"

#include <algorithm>

#include "rozen/action_msgs/msg/goal_status_array.hpp"
#include "rozen/clock.hpp"
#include "support/report.hpp"

namespace rozen::action {
namespace {

using namespace std::chrono_literals;

// Clients that have gone leave their requests behind.
constexpr std::size_t most_waiting_for_one_result = 1024;

/// A goal may end after its node has closed, when there is nobody to tell.
void publish_unless_closed(RawPublisher& publisher, const Payload& message) try {
  publisher.publish(message);
} catch (const Error& error) {
  if (error.code() != ErrorCode::Closed) throw;
}

}  // namespace

GoalTable::GoalTable(endpoint::Host& host, const std::string& action, const EndpointType& type,
                     const ActionServerOptions& options)
    : name(action),
      protocol(*host.context, type, name, Role::Server),
      now_(host.now),
      result_timeout_(options.result_timeout.value_or(protocol.is_humble() ? 900s : 10s)),
      most_goals_(options.most_goals),
      feedback_(host.publisher(wire::feedback.name_in(name), protocol.type_of(wire::feedback),
                               {.qos = options.feedback_qos})),
      status_(host.publisher(wire::goal_status.name_in(name), protocol.type_of(wire::goal_status),
                             {.qos = Qos::action_status_default()})),
      expiry_(host.context->background_task()) {
  expiry_->start([this] {
    expire();
    return 0;
  });
}

std::string_view GoalTable::obstacle(const GoalId& id) const { return obstacle(Lock(mutex_), id); }

std::string_view GoalTable::obstacle(const Lock& /*held*/, const GoalId& id) const {
  if (!takes_goals_) return "the server is closing";
  if (goals_.size() - ended_.size() >= most_goals_) return "as many are open as most_goals allows";
  const bool is_taken =
      std::ranges::any_of(goals_, [&](const GoalPtr& goal) { return goal->id == id; });
  return is_taken ? "another goal has its id" : "";
}

GoalTable::GoalPtr GoalTable::add(const GoalId& id, GoalStatus status) {
  const Lock lock(mutex_);
  if (!obstacle(lock, id).empty()) return nullptr;
  return goals_.emplace_back(new Goal{id, now_(), status});
}

void GoalTable::publish_status() { publish_status(Lock(mutex_)); }

// Under the lock, so that the last list to go out is the newest.
void GoalTable::publish_status(const Lock& /*held*/) {
  action_msgs::msg::GoalStatusArray message;
  message.status_list.reserve(goals_.size());
  for (const GoalPtr& goal : goals_) {
    message.status_list.push_back(
        {{{goal->id}, to_stamp<builtin_interfaces::msg::Time>(goal->accepted)},
         static_cast<std::int8_t>(goal->status.load())});
  }
  publish_unless_closed(status_, encode(message));
}

bool GoalTable::advance(Goal& goal, GoalStatus status) {
  const Lock lock(mutex_);
  if (goal.status >= status) return false;
  goal.status = status;
  changed_.notify_all();
  publish_status(lock);
  return true;
}

bool GoalTable::end(const GoalPtr& goal, GoalStatus status, const std::optional<Payload>& result) {
  if (has_ended(goal->status)) return false;
  const Payload response = protocol.result_response(status, result);
  Lock lock(mutex_);
  if (has_ended(goal->status)) return false;
  if (status == GoalStatus::Canceled && goal->status != GoalStatus::Canceling) {
    fail(ErrorCode::InvalidArgument,
         "a goal of {} cannot end as canceled, since nobody canceled it: abort it", name);
  }
  goal->status = status;
  goal->result_response = response;
  auto waiting = std::exchange(goal->waiting, {});
  ended_.emplace_back(deadline_after(result_timeout_), goal);
  expiry_->post_at(ended_.size() / 10 > most_goals_ ? SteadyTime() : ended_.front().first);
  changed_.notify_all();
  publish_status(lock);
  lock.unlock();
  for (RawResponder& responder : waiting) responder.send(response);
  return true;
}

void GoalTable::publish_feedback(const Goal& goal, const Payload& feedback) {
  if (!has_ended(goal.status))
    publish_unless_closed(feedback_, protocol.feedback_message(goal.id, feedback));
}

bool GoalTable::wait_for_stop(const Goal& goal, Duration timeout) const {
  Lock lock(mutex_);
  return changed_.wait_until(lock, deadline_after(timeout),
                             [&] { return goal.status >= GoalStatus::Canceling; });
}

void GoalTable::request_result(const GoalId& id, RawResponder responder) {
  Lock lock(mutex_);
  const auto found = std::ranges::find(goals_, id, [](const GoalPtr& goal) { return goal->id; });
  const GoalPtr goal = found == goals_.end() ? nullptr : *found;
  if (!goal || has_ended(goal->status)) {
    lock.unlock();
    return responder.send(goal ? goal->result_response
                               : protocol.result_response(GoalStatus::Unknown, std::nullopt));
  }
  goal->waiting.push_back(std::move(responder));
  if (goal->waiting.size() <= most_waiting_for_one_result) return;
  RawResponder oldest = std::move(goal->waiting.front());
  goal->waiting.pop_front();
  lock.unlock();
  oldest.refuse("too many are waiting for this goal");
}

void GoalTable::expire() {
  const Lock lock(mutex_);
  const std::size_t before = ended_.size();
  while (!ended_.empty() &&
         (ended_.front().first <= SteadyClock::now() || ended_.size() / 10 > most_goals_)) {
    std::erase(goals_, ended_.front().second);
    ended_.pop_front();
  }
  if (!ended_.empty()) expiry_->post_at(ended_.front().first);
  if (ended_.size() != before) publish_status(lock);
}

std::vector<GoalTable::GoalPtr> GoalTable::goals() const {
  const Lock lock(mutex_);
  return goals_;
}

void GoalTable::abort_all() {
  {
    const Lock lock(mutex_);
    takes_goals_ = false;
  }
  for (const GoalPtr& goal : goals()) end(goal, GoalStatus::Aborted, std::nullopt);
}

void GoalTable::close() {
  expiry_->cancel();
  feedback_.close();
  status_.close();
}

}  // namespace rozen::action

#include "action/followed_goal.hpp"

#include "rozen/action_msgs/srv/cancel_goal.hpp"
#include "rozen/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace action {
namespace {

using action_msgs::srv::CancelGoal;
using endpoint::Outcome;

// Zenoh keeps a timer for each query until its timeout, even one that was answered. So the request
// is renewed, in place of having no timeout.
constexpr std::chrono::hours result_request_timeout{1};
constexpr std::chrono::milliseconds retry_pause{100};

CancelResult read_cancel_response(const Sample& sample) {
  const auto response = decode<CancelGoal::Response>(sample.payload);
  CancelResult result{static_cast<CancelCode>(response.return_code)};
  for (const auto& goal : response.goals_canceling) result.canceling.push_back(goal.goal_id.uuid);
  return result;
}

}  // namespace

Future<CancelResult> ClientParts::cancel(const CancelRequest& request) {
  // On the wire, a zero in either field means that it is not set, and so every goal.
  if (request.id == GoalId())
    fail(ErrorCode::InvalidArgument, "an id of zeros would cancel every goal of {}", name);
  const Time until = request.until ? std::max(*request.until, Time(Duration(1))) : Time();
  const CancelGoal::Request message{
      {{request.id.value_or(GoalId())}, to_stamp<builtin_interfaces::msg::Time>(until)}};
  return {cancel_goal.call_async(encode(message)), read_cancel_response};
}

/// A cancel that waits for the goal's answer. Sent earlier it could find no goal, which would then
/// run.
class FollowedGoal::HeldCancel final : public Outcome,
                                       public std::enable_shared_from_this<HeldCancel> {
 public:
  explicit HeldCancel(FollowedGoal& goal)
      : Outcome(goal.client_->mailbox),
        client_(goal.client_),
        id_(goal.id),
        answer_(goal.accepted_->outcome()) {}

  void send() {
    std::call_once(sent_, [&] {
      try {
        call_ = client_->cancel({.id = id_}).outcome();
        call_->observe([self = shared_from_this()] { self->end_like(*self->call_); });
      } catch (const Error& error) {
        fail(error);
      }
    });
  }

  void lend_thread() override {
    answer_->lend_thread();
    if (!answer_->has_ended()) return;
    send();
    if (call_) call_->lend_thread();
  }

 private:
  const std::shared_ptr<ClientParts> client_;
  const GoalId id_;
  const std::shared_ptr<Outcome> answer_;
  std::once_flag sent_;
  std::shared_ptr<Outcome> call_;
};

FollowedGoal::FollowedGoal(std::shared_ptr<ClientParts> client, const GoalId& goal_id,
                           GoalCallbacks<Payload> callbacks, std::shared_ptr<endpoint::Task> task)
    : Outcome(client->mailbox),
      id(goal_id),
      client_(std::move(client)),
      task_(std::move(task)),
      callbacks_(std::make_shared<const GoalCallbacks<Payload>>(std::move(callbacks))) {}

void FollowedGoal::start(const std::optional<Payload>& request, std::function<void()> before_end) {
  if (request) {
    accepted_ = client_->send_goal.call_async(*request).map(Protocol::read_acceptance);
  } else {
    const auto given = std::make_shared<Outcome>(client_->mailbox);
    given->succeed({});
    accepted_.emplace(FutureBase(given), [](const Sample&) { return true; });
  }
  post_when_ready(*accepted_);
  task_->start([self = shared_from_this(), is_ours = request.has_value(),
                before_end = std::move(before_end)] {
    std::optional<Sample> response;
    std::optional<Error> failure;
    try {
      response = self->advance(is_ours);
    } catch (const Error& error) {
      failure = error;
    }
    if (!response && !failure) return 0;
    before_end();
    if (response) self->on_status(Protocol::read_status(response->payload));
    response ? self->succeed(*response) : self->fail(*failure);
    self->stop();
    return 0;
  });
}

void FollowedGoal::post_when_ready(const FutureBase& future) {
  future.outcome()->observe([task = task_] { task->post(); });
}

std::optional<Sample> FollowedGoal::advance(bool is_ours) {
  if (!accepted_->ready()) return std::nullopt;
  send_held_cancels();
  if (!accepted_->get())
    rozen::fail(ErrorCode::Refused, "the server of {} rejected the goal", client_->name);
  if (is_ours) on_status(GoalStatus::Accepted);
  if (!reply_) {
    // At once, since a server keeps a result only briefly.
    asked_ = SteadyClock::now();
    reply_ = client_->get_result.call_async(Protocol::result_request(id), result_request_timeout);
    post_when_ready(*reply_);
  }
  if (!reply_->ready()) return std::nullopt;
  Sample response;
  try {
    response.payload = std::exchange(reply_, std::nullopt)->get();
  } catch (const Error& error) {
    if (error.code() == ErrorCode::NoServer && !is_ours && !give_up_) throw;
    plan_to_ask_again(error);
    return std::nullopt;
  }
  if (const GoalStatus status = Protocol::read_status(response.payload);
      !rozen::has_ended(status) || status > GoalStatus::Aborted) {
    rozen::fail(ErrorCode::UnknownGoal,
                "the server of {} knows no goal {}: it has expired, or the server has restarted",
                client_->name, to_hex(id));
  }
  return response;
}

// The request also ends when a router restarts, which the goal survives.
void FollowedGoal::plan_to_ask_again(const Error& error) {
  // While a bridge restarts, the server may still be seen in its own distro's format.
  const ErrorCode code =
      give_up_ && error.code() == ErrorCode::TypeMismatch ? ErrorCode::ServerLost : error.code();
  if (code != ErrorCode::Timeout && code != ErrorCode::ServerLost && code != ErrorCode::NoServer)
    throw Error(error);
  const Duration patience = client_->options.discovery_timeout;
  if (!give_up_ || SteadyClock::now() - asked_ > retry_pause) give_up_ = deadline_after(patience);
  if (code == ErrorCode::NoServer ||
      (code == ErrorCode::ServerLost && SteadyClock::now() >= *give_up_)) {
    rozen::fail(ErrorCode::ServerLost,
                "lost the server of {} during the goal {}. If only the link is down the goal goes "
                "on: attach to it by its id, or stop it with `rozen action cancel`",
                client_->name, to_hex(id));
  }
  task_->post_at(deadline_after(retry_pause));
}

void FollowedGoal::stop() {
  task_->cancel();
  // They may own this goal. Calls that wait in the mailbox have their own share.
  Lock lock(mutex_);
  const auto callbacks = std::move(callbacks_);
  lock.unlock();
  send_held_cancels();
}

void FollowedGoal::close(SteadyTime deadline) {
  Lock lock(mutex_);
  const bool holds_cancel = !held_cancels_.empty();
  lock.unlock();
  if (holds_cancel) accepted_->outcome()->wait_until(deadline);
  stop();
  fail({ErrorCode::Closed,
        formatted("the client of {} closed before the goal ended", client_->name)});
}

void FollowedGoal::on_feedback(const Payload& feedback) {
  const Lock lock(mutex_);
  if (!callbacks_ || !callbacks_->on_feedback) return;
  feedback_.push_back(feedback);
  if (feedback_.size() > client_->feedback_depth) {
    feedback_.pop_front();
    ++client_->dropped_feedback;
    return;
  }
  client_->mailbox->post([self = shared_from_this(), callbacks = callbacks_] {
    Lock taking(self->mutex_);
    const Payload oldest = std::move(self->feedback_.front());
    self->feedback_.pop_front();
    taking.unlock();
    callbacks->on_feedback(oldest);
  });
}

void FollowedGoal::on_status(GoalStatus status) {
  const Lock lock(mutex_);
  // Every move is to a higher number.
  if (status <= status_) return;
  status_ = status;
  if (callbacks_ && callbacks_->on_status)
    client_->mailbox->post([callbacks = callbacks_, status] { callbacks->on_status(status); });
}

Future<GoalResult<Payload>> FollowedGoal::result() {
  return {FutureBase(shared_from_this()), [protocol = client_->protocol](const Sample& response) {
            return protocol->read_result(response.payload);
          }};
}

Future<CancelResult> FollowedGoal::cancel() {
  Lock lock(mutex_);
  // Once it has stopped, nothing would send a held one.
  if (accepted_->ready() || !callbacks_) {
    lock.unlock();
    return client_->cancel({.id = id});
  }
  return {FutureBase(held_cancels_.emplace_back(std::make_shared<HeldCancel>(*this))),
          read_cancel_response};
}

void FollowedGoal::send_held_cancels() {
  Lock lock(mutex_);
  const auto held = std::exchange(held_cancels_, {});
  lock.unlock();
  for (const auto& cancel : held) cancel->send();
}

}  // namespace action

const GoalId& RawClientGoal::id() const { return core_->id; }
GoalStatus RawClientGoal::status() const { return core_->status(); }
Future<bool> RawClientGoal::accepted() const { return core_->accepted(); }
Future<GoalResult<Payload>> RawClientGoal::result() const { return core_->result(); }
Future<CancelResult> RawClientGoal::cancel() const { return core_->cancel(); }

}  // namespace rozen

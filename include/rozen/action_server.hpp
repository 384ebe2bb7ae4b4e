#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "rozen/action.hpp"
#include "rozen/codec.hpp"
#include "rozen/executor.hpp"
#include "rozen/handle.hpp"

namespace rozen {

namespace action {
class GoalCore;
}

/// An accepted goal, which its owner must end. Destroying it before that aborts the goal.
/// Thread-safe. Once the goal has ended or the server has closed, calls change nothing.
class RawServerGoal {
 public:
  explicit RawServerGoal(std::shared_ptr<action::GoalCore> core) : core_(std::move(core)) {}
  RawServerGoal(RawServerGoal&&) noexcept = default;
  RawServerGoal& operator=(RawServerGoal&&) noexcept = default;

  const GoalId& id() const;
  const Payload& goal() const;
  GoalStatus status() const;
  /// Whether the work is to stop: a cancel was accepted, or the goal or its server has ended.
  bool should_stop() const { return status() >= GoalStatus::Canceling; }
  /// Waits for that, on the steady clock. False on timeout.
  bool wait_for_stop(Duration timeout) const;

  /// Starts a goal that was accepted with `GoalResponse::Defer`.
  void execute();
  void publish_feedback(const Payload& feedback);

  // Without a result, these send one whose fields have their defaults.
  void succeed(const std::optional<Payload>& result = {}) { end(GoalStatus::Succeeded, result); }
  void abort(const std::optional<Payload>& result = {}) { end(GoalStatus::Aborted, result); }
  /// Throws `InvalidArgument` unless a cancel was accepted.
  void canceled(const std::optional<Payload>& result = {}) { end(GoalStatus::Canceled, result); }

 private:
  action::GoalCore& core() const;
  void end(GoalStatus status, const std::optional<Payload>& result);

  std::shared_ptr<action::GoalCore> core_;
};

template <GeneratedAction A>
class ServerGoal : public RawServerGoal {
 public:
  using Result = typename A::Result;

  explicit ServerGoal(RawServerGoal raw)
      : RawServerGoal(std::move(raw)), goal_(decode<typename A::Goal>(RawServerGoal::goal())) {}

  const typename A::Goal& goal() const { return goal_; }
  void publish_feedback(const typename A::Feedback& feedback) {
    RawServerGoal::publish_feedback(encode(feedback));
  }
  void succeed(const Result& result = {}) { RawServerGoal::succeed(encode(result)); }
  void abort(const Result& result = {}) { RawServerGoal::abort(encode(result)); }
  void canceled(const Result& result = {}) { RawServerGoal::canceled(encode(result)); }

 private:
  typename A::Goal goal_;
};

enum class GoalResponse {
  Reject,
  Execute,
  Defer,  ///< Accepted, and waiting for `execute()`.
};

/// What an action server asks of its program. They run on the executor, so they must not do the
/// work itself: hand the goal to a thread or a timer. One that throws is logged, and counts as a
/// no.
template <class Goal, class Accepted>
struct ActionHandlersOf {
  /// Without it, every goal is executed.
  std::function<GoalResponse(const Goal&)> on_goal{};
  std::function<void(Accepted)> on_accepted{};
  /// Whether the goal may be canceled. Without it, every one may.
  std::function<bool(const GoalId&)> on_cancel{};
};

using RawActionHandlers = ActionHandlersOf<Payload, RawServerGoal>;
template <GeneratedAction A>
using ActionHandlers = ActionHandlersOf<typename A::Goal, ServerGoal<A>>;

template <GeneratedAction A>
RawActionHandlers raw_action_handlers(ActionHandlers<A> handlers) {
  RawActionHandlers raw{.on_cancel = std::move(handlers.on_cancel)};
  if (handlers.on_goal) {
    raw.on_goal = [on_goal = std::move(handlers.on_goal)](const Payload& goal) {
      return on_goal(decode<typename A::Goal>(goal));
    };
  }
  if (handlers.on_accepted) {
    raw.on_accepted = [on_accepted = std::move(handlers.on_accepted)](RawServerGoal goal) {
      on_accepted(ServerGoal<A>(std::move(goal)));
    };
  }
  return raw;
}

struct ActionServerOptions {
  /// How long after its end a goal is listed, and its result kept. By default as in ROS: 10 s, or
  /// 15 minutes on Humble.
  std::optional<Duration> result_timeout{};
  /// With this many goals that have not ended, the next is rejected. Ten times as many that have
  /// ended are kept.
  std::size_t most_goals = 1000;
  Qos feedback_qos{};
  /// By default the node's.
  std::optional<CallbackGroup> group{};
};

/// Serves until it is closed, which aborts the goals that are left. Thread-safe.
class [[nodiscard]] ActionServer : public Handle {
 public:
  using Handle::Handle;

  /// Those that have not expired, oldest first.
  std::vector<GoalInfo> goals() const;
};

}  // namespace rozen

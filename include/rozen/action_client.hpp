#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "rozen/action.hpp"
#include "rozen/buffer_group.hpp"
#include "rozen/client.hpp"

namespace rozen {

namespace action {
class FollowedGoal;
}

template <class Result>
struct GoalResult {
  GoalStatus status = GoalStatus::Unknown;  ///< Succeeded, canceled or aborted.
  Result result{};
};

/// The numbers are those of `action_msgs/srv/CancelGoal`.
enum class CancelCode : std::int8_t { Accepted, Rejected, UnknownGoal, AlreadyEnded };

struct CancelResult {
  CancelCode code = CancelCode::Accepted;
  std::vector<GoalId> canceling{};
};

/// Selects the goal with `id`, and those accepted at or before `until`. With neither, every goal.
struct CancelRequest {
  std::optional<GoalId> id{};
  std::optional<Time> until{};
};

/// A goal that a client has sent or attached to. Dropping it neither cancels the goal nor ends its
/// callbacks. Thread-safe; copies are the same goal.
class RawClientGoal {
 public:
  explicit RawClientGoal(std::shared_ptr<action::FollowedGoal> core) : core_(std::move(core)) {}

  const GoalId& id() const;
  /// The latest that the server has told.
  GoalStatus status() const;

  /// Whether the server took the goal, or an error as from a service call.
  Future<bool> accepted() const;
  /// Has no timeout. It ends with `Refused` if the goal was rejected, `ServerLost` if the server
  /// goes, and `UnknownGoal` if the server does not know the goal, or no longer.
  Future<GoalResult<Payload>> result() const;
  /// Asks the server to cancel; `result` tells how the goal ends.
  Future<CancelResult> cancel() const;

 private:
  std::shared_ptr<action::FollowedGoal> core_;
};

template <GeneratedAction A>
class ClientGoal : public RawClientGoal {
 public:
  using Result = typename A::Result;

  explicit ClientGoal(RawClientGoal raw) : RawClientGoal(std::move(raw)) {}

  Future<GoalResult<Result>> result() const {
    return RawClientGoal::result().map([](const GoalResult<Payload>& raw) {
      return GoalResult<Result>{raw.status, decode<Result>(raw.result)};
    });
  }
};

/// These run on the executor, in the order of arrival, and never after the result's `then`.
template <class Feedback>
struct GoalCallbacks {
  std::function<void(const Feedback&)> on_feedback{};
  std::function<void(GoalStatus)> on_status{};
};

struct ActionClientOptions {
  /// For the answer to a goal or a cancel.
  Duration timeout = ClientOptions{}.timeout;
  /// How long a request waits for a server, and a running goal for its server to come back.
  Duration discovery_timeout = ClientOptions{}.discovery_timeout;
  /// Its depth bounds the feedback that waits for each goal's callback.
  Qos feedback_qos{};
  BufferGroup buffer_group = BufferGroup::Auto;
  /// By default the node's.
  std::optional<CallbackGroup> group{};
};

/// Sends goals as CDR payloads. Thread-safe, and usable from any callback. Closing it cancels no
/// goal.
class [[nodiscard]] RawActionClient : public Handle {
 public:
  using Handle::Handle;

  /// Never waits.
  RawClientGoal send_goal(const Payload& goal, GoalCallbacks<Payload> callbacks = {});
  /// Follows a goal that anyone sent.
  RawClientGoal attach(const GoalId& id, GoalCallbacks<Payload> callbacks = {});
  Future<CancelResult> cancel(const CancelRequest& request);

  /// The goals of every client, as the server last listed them.
  std::vector<GoalInfo> goals() const;
  /// How many feedback messages were pushed out of a queue.
  std::uint64_t dropped_feedback() const;

  /// Waits until all parts of a server of the right type can be reached. False on timeout.
  bool wait_for_server(Duration timeout = forever) const;
};

template <GeneratedAction A>
class [[nodiscard]] ActionClient : public RawActionClient {
 public:
  using Feedback = typename A::Feedback;

  ActionClient() = default;
  explicit ActionClient(RawActionClient raw) : RawActionClient(std::move(raw)) {}

  ClientGoal<A> send_goal(const typename A::Goal& goal, GoalCallbacks<Feedback> callbacks = {}) {
    return ClientGoal<A>(RawActionClient::send_goal(encode(goal), raw(std::move(callbacks))));
  }
  ClientGoal<A> attach(const GoalId& id, GoalCallbacks<Feedback> callbacks = {}) {
    return ClientGoal<A>(RawActionClient::attach(id, raw(std::move(callbacks))));
  }

 private:
  static GoalCallbacks<Payload> raw(GoalCallbacks<Feedback> typed) {
    GoalCallbacks<Payload> callbacks{.on_status = std::move(typed.on_status)};
    if (typed.on_feedback) {
      callbacks.on_feedback = [callback = std::move(typed.on_feedback)](const Payload& feedback) {
        callback(decode<Feedback>(feedback));
      };
    }
    return callbacks;
  }
};

}  // namespace rozen

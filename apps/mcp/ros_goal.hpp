#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "inspect/text_client.hpp"

namespace rozen::mcp {

/// Follows one goal on a thread of its own, between calls too, since a server keeps a result for
/// only a few seconds. Thread-safe.
class WatchedGoal {
 public:
  struct State {
    GoalStatus status = GoalStatus::Unknown;
    std::size_t feedback_count = 0;
    std::optional<Payload> feedback{};  ///< The newest.
    std::optional<Payload> result{};
    std::optional<Error> failure{};
    /// Set while the server of a goal of ours is out of reach.
    std::optional<Error> outage{};

    bool has_ended() const { return result || failure; }
  };

  /// Sends or attaches, on the calling thread.
  using Start = std::function<RawClientGoal(inspect::TextActionClient&, GoalCallbacks<Payload>)>;

  /// With `is_ours`, a goal that is still running is canceled when this ends.
  WatchedGoal(std::shared_ptr<inspect::Link> link, const std::string& action,
              const std::string& type, const Start& start, bool is_ours);
  ~WatchedGoal() { stop(); }

  /// Returns the state once `is_enough` holds for it, or the time is up.
  State await(const std::function<bool(const State&)>& is_enough, Duration timeout);
  /// Stops following, and does not wait for that.
  void stop();

  // These do not change.
  std::string action_name;
  GoalId id{};
  TypePtr feedback_type;
  TypePtr result_type;

 private:
  GoalCallbacks<Payload> callbacks();
  void follow(RawClientGoal goal, bool is_ours);
  /// Nothing if it is stopped first.
  std::optional<Payload> await_result(RawClientGoal& goal, bool is_ours);
  void cancel(const RawClientGoal& goal) const;
  void update(const std::function<void()>& change);

  std::mutex mutex_;
  std::condition_variable changed_;
  State state_;
  // Both go when the goal ends, and with them its hold on the connection.
  std::unique_ptr<inspect::Inspector> inspector_;
  std::unique_ptr<inspect::TextActionClient> client_;
  std::jthread thread_;
};

}  // namespace rozen::mcp

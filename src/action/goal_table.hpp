#pragma once

#include <deque>
#include <map>

#include "action/protocol.hpp"
#include "endpoint/host.hpp"
#include "rozen/action_server.hpp"

namespace rozen::action {

/// A server's goals: their states, who waits for their results, and what is published about them.
/// Thread-safe.
class GoalTable {
 public:
  struct Goal {
    GoalId id;
    Time accepted;
    std::atomic<GoalStatus> status;
    // Under the table's lock.
    Payload result_response{};
    std::deque<RawResponder> waiting{};
  };
  using GoalPtr = std::shared_ptr<Goal>;

  GoalTable(endpoint::Host& host, const std::string& action, const EndpointType& type,
            const ActionServerOptions& options);
  ~GoalTable() { close(); }

  /// Why a goal with that id cannot be taken; empty if it can.
  std::string_view obstacle(const GoalId& id) const;
  /// Null if there is an obstacle. Nobody hears of it before `publish_status`.
  GoalPtr add(const GoalId& id, GoalStatus status);
  void publish_status();
  /// To `Executing` or `Canceling`. False if the goal is there already, or beyond.
  bool advance(Goal& goal, GoalStatus status);
  /// Does nothing, and returns false, if it has ended.
  bool end(const GoalPtr& goal, GoalStatus status, const std::optional<Payload>& result);
  void publish_feedback(const Goal& goal, const Payload& feedback);
  bool wait_for_stop(const Goal& goal, Duration timeout) const;

  /// Answers when the goal has ended, or at once if it is unknown.
  void request_result(const GoalId& id, RawResponder responder);

  /// Oldest first.
  std::vector<GoalPtr> goals() const;

  /// Aborts the goals that have not ended, and takes no more.
  void abort_all();
  void close();

  const std::string name;
  const Protocol protocol;

 private:
  using Lock = std::unique_lock<std::mutex>;

  std::string_view obstacle(const Lock&, const GoalId& id) const;
  void publish_status(const Lock&);
  void expire();

  const std::function<Time()> now_;
  const Duration result_timeout_;
  const std::size_t most_goals_;
  RawPublisher feedback_;
  RawPublisher status_;
  const std::shared_ptr<endpoint::Task> expiry_;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::vector<GoalPtr> goals_;
  std::deque<std::pair<SteadyTime, GoalPtr>> ended_;  // With their expiry, in that order.
  bool takes_goals_ = true;
};

/// What the handle of an accepted goal owns.
class GoalCore {
 public:
  GoalCore(std::shared_ptr<GoalTable> owner, GoalTable::GoalPtr entry, Payload contents)
      : table(std::move(owner)), goal(std::move(entry)), payload(std::move(contents)) {}
  GoalCore(const GoalCore&) = delete;
  ~GoalCore();

  const std::shared_ptr<GoalTable> table;
  const GoalTable::GoalPtr goal;
  const Payload payload;
};

}  // namespace rozen::action

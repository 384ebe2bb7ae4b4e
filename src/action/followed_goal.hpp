#pragma once

#include <deque>

#include "action/protocol.hpp"
#include "endpoint/outcome.hpp"

namespace rozen::action {

/// What a client's goals share with it.
struct ClientParts {
  Future<CancelResult> cancel(const CancelRequest& request);

  std::string name;
  std::shared_ptr<const Protocol> protocol;
  ActionClientOptions options;
  std::size_t feedback_depth = 0;
  std::shared_ptr<endpoint::Mailbox> mailbox{};
  RawClient send_goal{};
  RawClient get_result{};
  RawClient cancel_goal{};
  std::atomic<std::uint64_t> dropped_feedback{0};
};

/// One goal as a client sees it. As an outcome it is the goal's result. Thread-safe.
class FollowedGoal final : public endpoint::Outcome,
                           public std::enable_shared_from_this<FollowedGoal> {
 public:
  FollowedGoal(std::shared_ptr<ClientParts> client, const GoalId& goal_id,
               GoalCallbacks<Payload> callbacks, std::shared_ptr<endpoint::Task> task);

  /// Without `request`, it attaches. `before_end` runs on the task, just before the result is set.
  void start(const std::optional<Payload>& request, std::function<void()> before_end);
  /// Ends it with `Closed`. A cancel that is held waits for the goal's answer until `deadline`.
  void close(SteadyTime deadline);

  void on_feedback(const Payload& feedback);
  void on_status(GoalStatus status);

  GoalStatus status() const { return status_; }
  Future<bool> accepted() const { return *accepted_; }
  Future<GoalResult<Payload>> result();
  Future<CancelResult> cancel();

  void lend_thread() override { accepted_->outcome()->lend_thread(); }

  const GoalId id;

 private:
  class HeldCancel;
  using Lock = std::unique_lock<std::mutex>;

  /// Nothing until the goal has ended. Throws what it has ended with instead.
  std::optional<Sample> advance(bool is_ours);
  /// For a request for the result that failed. Throws if it is time to give up.
  void plan_to_ask_again(const Error& error);
  void send_held_cancels();
  void stop();
  void post_when_ready(const FutureBase& future);

  const std::shared_ptr<ClientParts> client_;

  const std::shared_ptr<endpoint::Task> task_;
  std::optional<Future<bool>> accepted_;
  std::atomic<GoalStatus> status_{GoalStatus::Unknown};

  // The task's.
  std::optional<Future<Payload>> reply_;

  SteadyTime asked_{};
  std::optional<SteadyTime> give_up_;

  std::mutex mutex_;
  std::shared_ptr<const GoalCallbacks<Payload>> callbacks_;
  std::deque<Payload> feedback_;
  std::vector<std::shared_ptr<HeldCancel>> held_cancels_;
};

}  // namespace rozen::action

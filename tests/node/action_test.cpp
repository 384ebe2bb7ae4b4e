#include <condition_variable>
#include <deque>

#include "errors.hpp"
#include "node/network.hpp"
#include "rozen/example_interfaces/action/fibonacci.hpp"
#include "rozen/tf2_msgs/action/lookup_transform.hpp"

namespace rozen::test {
namespace {

using example_interfaces::action::Fibonacci;
using Numbers = std::vector<std::int32_t>;

/// The server hands each accepted goal to the test.
struct Actions : TwoPlaces {
  ~Actions() override { far.close(); }

  void serve(ActionHandlers<Fibonacci> handlers = {}, const ActionServerOptions& options = {}) {
    handlers.on_accepted = [this](ServerGoal<Fibonacci> goal) {
      const std::lock_guard lock(mutex);
      accepted.push_back(std::move(goal));
      arrived.notify_all();
    };
    server = far.action_server<Fibonacci>("fib", std::move(handlers), options);
    ASSERT_TRUE(client.wait_for_server(patience));
  }

  ServerGoal<Fibonacci> next_goal() {
    std::unique_lock lock(mutex);
    if (!arrived.wait_for(lock, patience, [&] { return !accepted.empty(); }))
      throw std::runtime_error("no goal came");
    auto goal = std::move(accepted.front());
    accepted.pop_front();
    return goal;
  }

  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<ServerGoal<Fibonacci>> accepted;
  ActionServer server;
  ActionClient<Fibonacci> client = node.action_client<Fibonacci>("fib");
};
INSTANTIATE_TEST_SUITE_P(, Actions, testing::Bool(), TwoPlaces::name_of);

TEST_P(Actions, GiveFeedbackThenTheResult) {
  serve({.on_goal = [](const auto&) { return GoalResponse::Defer; }});
  std::vector<std::string> heard;
  const auto goal = client.send_goal(
      {7},
      {.on_feedback =
           [&](const auto& feedback) { heard.push_back(std::to_string(feedback.sequence.at(0))); },
       .on_status = [&](GoalStatus status) { heard.emplace_back(to_string(status)); }});
  goal.result().then([&](const auto&) { heard.emplace_back("end"); });
  auto running = next_goal();
  EXPECT_EQ(running.goal().order, 7);
  EXPECT_EQ(running.id(), goal.id());
  ASSERT_TRUE(context.spin_until([&] { return heard.size() == 1; }, patience));
  running.execute();
  ASSERT_TRUE(context.spin_until([&] { return heard.size() == 2; }, patience));
  for (const int number : {1, 2, 3}) running.publish_feedback({{number}});
  running.succeed({{8, 9}});
  ASSERT_TRUE(context.spin_until([&] { return heard.back() == "end"; }, patience));
  EXPECT_EQ(heard,
            (std::vector<std::string>{"ACCEPTED", "EXECUTING", "1", "2", "3", "SUCCEEDED", "end"}));
  EXPECT_EQ(goal.result().get().result.sequence, (Numbers{8, 9}));
}

TEST_P(Actions, RejectWhenAskedOrFullOrThrowing) {
  serve({.on_goal =
             [](const Fibonacci::Goal& goal) {
               if (goal.order == 1) throw std::runtime_error("no");
               return goal.order == 2 ? GoalResponse::Reject : GoalResponse::Execute;
             }},
        {.most_goals = 1});
  EXPECT_FALSE(client.send_goal({1}).accepted().get());
  EXPECT_TRUE(fails(ErrorCode::Refused, {"/fib", "rejected"},
                    [&] { client.send_goal({2}).result().get(); }));
  EXPECT_TRUE(client.send_goal({3}).accepted().get());
  EXPECT_FALSE(client.send_goal({3}).accepted().get());
}

TEST_P(Actions, AbortAGoalThatIsDroppedOrWhoseServerCloses) {
  serve();
  const auto dropped = client.send_goal({});
  next_goal();
  EXPECT_EQ(dropped.result().get().status, GoalStatus::Aborted);

  const auto left = client.send_goal({});
  auto running = next_goal();
  EXPECT_EQ(error_from([&] { return running.canceled(), 0; }), ErrorCode::InvalidArgument);
  // Requests for results are served in order, so once this one is answered the goal's is waiting.
  ASSERT_TRUE(left.accepted().get());
  ASSERT_EQ(client.attach(dropped.id()).result().get().status, GoalStatus::Aborted);
  server.close();
  EXPECT_TRUE(running.wait_for_stop(0s));
  running.succeed();
  EXPECT_EQ(running.status(), GoalStatus::Aborted);
  EXPECT_EQ(left.result().get().status, GoalStatus::Aborted);
}

TEST_P(Actions, ACancelRightAfterSendingIsNotLost) {
  serve();
  for (int round = 0; round < 20; ++round) {
    const auto goal = client.send_goal({});
    EXPECT_EQ(goal.cancel().get().canceling, std::vector{goal.id()});
    auto running = next_goal();
    ASSERT_TRUE(running.should_stop());
    running.canceled({{5}});
    EXPECT_EQ(goal.result().get().status, GoalStatus::Canceled);
    EXPECT_EQ(goal.cancel().get().code, CancelCode::AlreadyEnded);
  }
}

TEST_P(Actions, CancelByIdTimeBothOrAll) {
  std::atomic<bool> allowed{false};
  serve({.on_cancel = [&](const GoalId&) { return allowed.load(); }});
  std::vector<ServerGoal<Fibonacci>> running;
  for (int i = 0; i < 6; ++i) {
    client.send_goal({i});
    running.push_back(next_goal());
  }
  const auto goals = server.goals();
  const auto cancels = [&](const CancelRequest& request, const std::vector<int>& expected) {
    std::vector<GoalId> ids(expected.size());
    std::ranges::transform(expected, ids.begin(), [&](int index) { return goals[index].id; });
    return client.cancel(request).get().canceling == ids;
  };
  EXPECT_EQ(client.cancel({}).get().code, CancelCode::Rejected);
  allowed = true;
  EXPECT_EQ(client.cancel({.id = GoalId{1}}).get().code, CancelCode::UnknownGoal);
  EXPECT_EQ(error_from([&] { return client.cancel({.id = GoalId()}); }),
            ErrorCode::InvalidArgument);
  EXPECT_TRUE(cancels({.until = Time()}, {}));
  EXPECT_TRUE(cancels({.id = goals[2].id}, {2}));
  EXPECT_TRUE(cancels({.until = goals[0].accepted}, {0}));
  EXPECT_TRUE(cancels({.id = goals[4].id, .until = goals[1].accepted}, {1, 4}));
  EXPECT_TRUE(cancels({}, {3, 5}));
}

TEST_P(Actions, AttachToARunningGoalUntilItExpires) {
  serve({}, {.result_timeout = 300ms});
  const GoalId id = client.send_goal({}).id();
  auto running = next_goal();
  auto late = node.action_client<Fibonacci>("fib");
  ASSERT_TRUE(late.wait_for_server(patience));
  EXPECT_EQ(error_from([&] { return late.attach(GoalId{1}).result().get(); }),
            ErrorCode::UnknownGoal);
  Numbers heard;
  const auto attached =
      late.attach(id, {.on_feedback = [&](const auto& feedback) { heard = feedback.sequence; },
                       .on_status = [](GoalStatus) {}});
  ASSERT_TRUE(
      context.spin_until([&] { return attached.status() == GoalStatus::Executing; }, patience));
  EXPECT_EQ(late.goals().at(0).id, id);
  running.publish_feedback({{4}});
  ASSERT_TRUE(context.spin_until([&] { return heard == Numbers{4}; }, patience));
  running.abort({{6}});
  EXPECT_EQ(attached.result().get().result.sequence, Numbers{6});

  const Timer poll = node.timer(10ms, [] {});
  ASSERT_TRUE(context.spin_until([&] { return late.goals().empty(); }, patience));
  EXPECT_TRUE(fails(ErrorCode::UnknownGoal, {"expired"}, [&] { late.attach(id).result().get(); }));
}

TEST_P(Actions, FeedbackThatIsNotReadIsBoundedAndCounted) {
  serve();
  Numbers heard;
  const auto goal = client.send_goal(
      {}, {.on_feedback = [&](const auto& feedback) { heard.push_back(feedback.sequence[0]); }});
  auto running = next_goal();
  for (int i = 0; i < 100; ++i) running.publish_feedback({{i}});
  running.succeed();
  goal.result().wait();
  context.executor().spin_some();
  EXPECT_EQ(heard, (Numbers{90, 91, 92, 93, 94, 95, 96, 97, 98, 99}));
  EXPECT_EQ(client.dropped_feedback(), 90U);
}

TEST_P(Actions, ClosingTheClientEndsTheWaitButNotTheGoal) {
  serve();
  const auto goal = client.send_goal({});
  auto running = next_goal();
  client.close();
  EXPECT_EQ(error_from([&] { return goal.result().get(); }), ErrorCode::Closed);
  EXPECT_EQ(running.status(), GoalStatus::Executing);
  running.succeed();
}

TEST_P(Actions, ACancelJustBeforeTheClientClosesIsNotLost) {
  serve();
  for (const bool awaits_answer : {true, false}) {
    client = node.action_client<Fibonacci>("fib");
    ASSERT_TRUE(client.wait_for_server(patience));
    const auto goal = client.send_goal({});
    if (awaits_answer) goal.accepted().wait();
    static_cast<void>(goal.cancel());
    client.close();
    EXPECT_TRUE(next_goal().wait_for_stop(patience));
  }
}

TEST_P(Actions, AreInTheGraphWithTheirType) {
  serve();
  const auto actions = node.graph().actions();
  ASSERT_EQ(actions.size(), 1U);
  EXPECT_EQ(actions[0].name, "/fib");
  EXPECT_EQ(actions[0].types, std::vector<std::string>{"example_interfaces/action/Fibonacci"});
  EXPECT_EQ(node.action_type("fib").hash, Message<Fibonacci>::hash);
  auto absent = node.action_client<Fibonacci>("other", {.discovery_timeout = 1ms});
  EXPECT_EQ(error_from([&] { return absent.send_goal({}).result().get(); }), ErrorCode::NoServer);
}

// After the status byte, a result's doubles lie elsewhere than in a message of its own.
TEST_F(Network, ACallbackRunsAGoalOnItsOwnExecutorWithItsResultAlignedAnew) {
  using Lookup = tf2_msgs::action::LookupTransform;
  Lookup::Result expected;
  expected.transform.child_frame_id = "abcd";
  expected.transform.transform.translation = {1.5, 2.5, 3.5};
  const auto server = node.action_server<Lookup>(
      "lookup", {.on_accepted = [&](auto goal) { goal.succeed(expected); }});
  auto client = node.action_client<Lookup>("lookup");
  std::optional<Lookup::Result> result;
  const Timer timer = node.timer(1ms, [&] { result = client.send_goal({}).result().get().result; });
  ASSERT_TRUE(context.spin_until([&] { return result.has_value(); }, patience));
  EXPECT_EQ(result, expected);
}

}  // namespace
}  // namespace rozen::test

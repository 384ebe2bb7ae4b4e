#include <future>

#include "node/network.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"

namespace rozen::test {
namespace {

using Tick = rosgraph_msgs::msg::Clock;

struct Simulation : Network {
  Simulation() {
    node.parameters().set("use_sim_time", true);
    EXPECT_TRUE(ticks.wait_for_subscribers(1, patience));
  }

  /// Returns when the node's clock has heard it, and its timers have run.
  void tick(Duration time) {
    ticks.publish({to_stamp<builtin_interfaces::msg::Time>(Time(time))});
    const auto give_up = std::chrono::steady_clock::now() + patience;
    while (node.now() != Time(time) && std::chrono::steady_clock::now() < give_up)
      std::this_thread::yield();
    ASSERT_TRUE(node.clock().is_simulated());
    context.executor().spin_some();
  }

  Context simulator{options()};
  Node source = simulator.node("simulator");
  Publisher<Tick> ticks = source.publisher<Tick>("/clock");
};

TEST_F(Simulation, TimeIsZeroUntilTheClockSpeaksAndTheSystemsAgainAfterwards) {
  EXPECT_EQ(node.now(), Time());
  tick(5s);
  EXPECT_EQ(node.now(), Time(5s));
  EXPECT_GT(source.now(), Time(24h));
  node.parameters().set("use_sim_time", false);
  EXPECT_GT(node.now(), Time(24h));
  EXPECT_TRUE(node.graph().wait_until([&] { return node.graph().endpoints("/clock").size() == 1; },
                                      patience));
}

TEST_F(Simulation, TimersFollowItAndStartAgainAfterAJumpBack) {
  tick(100s);
  std::vector<Duration> calls;
  std::vector<TimeJump> jumps;
  const Timer timer = node.timer(10s, [&] { calls.push_back(node.now().time_since_epoch()); });
  const Handle watch = node.on_time_jump([&](const TimeJump& jump) { jumps.push_back(jump); });
  for (const Duration time : {109s, 110s, 119s, 155s, 159s, 160s, 3s, 12s, 13s}) tick(time);
  EXPECT_EQ(calls, (std::vector<Duration>{110s, 155s, 160s, 13s}));
  ASSERT_EQ(jumps.size(), 1U);
  EXPECT_EQ(jumps[0].before, Time(160s));
  EXPECT_EQ(jumps[0].after, Time(3s));
  EXPECT_FALSE(jumps[0].source_changed);
}

TEST_F(Simulation, AStoppedClockHoldsOnlyItsOwnTimers) {
  int simulated = 0;
  int steady = 0;
  const Timer held = node.timer(1ms, [&] { ++simulated; });
  const Timer watchdog = node.timer(1ms, [&] { ++steady; }, {.clock = Clock::steady()});
  ASSERT_TRUE(context.spin_until([&] { return steady == 10; }, patience));
  EXPECT_EQ(simulated, 0);
  node.parameters().set("use_sim_time", false);
  EXPECT_TRUE(context.spin_until([&] { return simulated == 3; }, patience));
}

TEST_F(Simulation, ASleepEndsAtItsTimeOrIsCutShort) {
  const Clock clock = node.clock();
  auto sleep =
      std::async(std::launch::async, [&] { return clock.sleep_for(10s) ? clock.now() : Time(); });
  for (Duration time = 1000s; sleep.wait_for(1ms) != std::future_status::ready; time += 1s)
    tick(time);
  EXPECT_GE(sleep.get(), Time(1010s));

  auto cut = std::async(std::launch::async, [&] { return clock.sleep_until(Time(9999h)); });
  for (Duration time = 1000s; cut.wait_for(1ms) != std::future_status::ready; time -= 1ms)
    tick(time);
  EXPECT_FALSE(cut.get());

  cut = std::async(std::launch::async, [&] { return clock.sleep_for(forever); });
  node.close();
  EXPECT_FALSE(cut.get());
}

TEST(Clocks, OfTheMachineSleepAsLongAsAsked) {
  for (const Clock& clock : {Clock::system(), Clock::steady()}) {
    const Time start = clock.now();
    EXPECT_TRUE(clock.sleep_for(2ms));
    EXPECT_GE(clock.now(), start + 2ms);
    EXPECT_TRUE(clock.sleep_until(start + 5ms));
    EXPECT_GE(clock.now(), start + 5ms);
  }
}

}  // namespace
}  // namespace rozen::test

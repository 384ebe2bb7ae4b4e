#include <future>

#include "node/network.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "tf/fixtures.hpp"

namespace rozen::tf {
namespace {

using test::patience;
using Frames = test::Network;

TEST_F(Frames, ACallbackCanWaitForATransform) {
  const Listener listener(node);
  Broadcaster broadcaster(node);
  std::optional<double> x;
  const Timer timer = node.timer(1ms, [&] {
    broadcaster.send({{link("map", "base", 1s, 1), link("map", "base", 3s, 2)}});
    x = x_of(listener.lookup("map", "base", Time(2s), patience));
  });
  ASSERT_TRUE(context.executor().spin_until([&] { return x.has_value(); }, patience));
  EXPECT_EQ(x, 1.5);
}

TEST_F(Frames, ALateListenerGetsTheNewestOfEveryStaticBroadcaster) {
  // More of them than tf2's queue holds.
  constexpr int count = 120;
  std::vector<StaticBroadcaster> broadcasters;
  broadcasters.reserve(count);
  for (int i = 0; i < count; ++i)
    broadcasters.emplace_back(node).send(link(std::to_string(i), std::to_string(i + 1), {}, 1));
  broadcasters.front().send(link("world", "0", {}, 5));
  broadcasters.front().send(link("world", "/0", {}, 1000));
  EXPECT_TRUE(fails(ErrorCode::BadValue, {"its own parent"},
                    [&] { broadcasters.front().send({{link("world", "0"), link("a", "a")}}); }));
  broadcasters.front().send(link("world", "other"));

  Context far_context(options());
  Node far = far_context.node("far");
  EXPECT_EQ(x_of(Listener(far).lookup("world", std::to_string(count), latest, patience)),
            1000 + count);
}

TEST_F(Frames, AJumpBackLeavesOnlyStaticFramesAndWhatIsSentAfterIt) {
  Node simulated =
      context.node("simulated", {.parameters = {.overrides = {{"use_sim_time", true}}}});
  auto ticks = node.publisher<rosgraph_msgs::msg::Clock>("/clock");
  const auto set_time = [&](int second) {
    ticks.publish(rosgraph_msgs::msg::Clock{{second, 0}});
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (simulated.now() != Time(1s * second) && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(1ms);
  };
  const Listener listener(simulated);
  Broadcaster broadcaster(node);
  StaticBroadcaster mounts(node);
  set_time(8);
  mounts.send(link("base", "laser", 8s, 0.5));
  broadcaster.send(link("map", "base", 8s, 80));
  ASSERT_EQ(x_of(listener.lookup("map", "laser", latest, patience)), 80.5);

  set_time(1);
  // The first was still on its way.
  broadcaster.send(link("map", "base", 8100ms, 81));
  broadcaster.send(link("map", "base", 1s, 10));
  ASSERT_TRUE(listener.can_transform("map", "laser", Time(1s), patience));
  EXPECT_EQ(listener.lookup("map", "laser"), link("map", "laser", 1s, 10.5));
  // From now on a stamp that is ahead is just that.
  broadcaster.send(link("map", "base", 8s, 80));
  EXPECT_TRUE(listener.can_transform("map", "laser", Time(8s), patience));
}

TEST_F(Frames, ClosingTheNodeEndsAWaitAndGivesNoOldAnswers) {
  Listener listener(node);
  listener.set(link("map", "base", 1s));
  auto waiting = std::async(std::launch::async, [&] {
    return test::error_from([&] { return listener.lookup("map", "never", latest, forever); });
  });
  ASSERT_EQ(waiting.wait_for(20ms), std::future_status::timeout);
  node.close();
  EXPECT_EQ(waiting.get(), ErrorCode::Closed);
  EXPECT_EQ(test::error_from([&] { return listener.lookup("map", "base"); }), ErrorCode::Closed);
}

}  // namespace
}  // namespace rozen::tf

#include <poll.h>

#include <atomic>
#include <csignal>
#include <future>
#include <latch>
#include <thread>

#include "node/network.hpp"

namespace rozen::test {
namespace {

using Callbacks = Network;

bool is_readable(int descriptor, std::chrono::milliseconds timeout) {
  pollfd request{descriptor, POLLIN, 0};
  return poll(&request, 1, static_cast<int>(timeout.count())) == 1;
}

TEST_F(Callbacks, RunOnTheExecutorAndNeverInsidePublish) {
  std::vector<std::string> heard;
  auto out = node.publisher<String>("t");
  auto in = node.subscribe<String>("t", [&](const String& message, const MessageInfo& info) {
    heard.push_back(message.data);
    EXPECT_EQ(info.publisher, out.entity().gid);
    if (info.sequence < 3) out.publish({message.data + "!"});
  });
  out.publish({"a"});
  EXPECT_TRUE(heard.empty());
  EXPECT_TRUE(context.spin_until([&] { return heard.size() == 3; }, patience));
  EXPECT_EQ(heard, (std::vector<std::string>{"a", "a!", "a!!"}));
}

TEST_F(Callbacks, TakeTurnsAndSpinSomeRunsOnlyWhatWasReady) {
  std::string order;
  auto a = node.publisher<String>("a");
  auto b = node.publisher<String>("b");
  auto in_a = node.subscribe<String>("a", [&](const String&) { order += 'a'; });
  auto in_b = node.subscribe<String>("b", [&](const String&) { order += 'b'; });
  for (auto* out : {&a, &a, &a, &b, &b}) out->publish(String());
  context.executor().spin_some();
  EXPECT_EQ(order, "ababa");

  int turns = 0;
  in_a = node.subscribe<String>("a", [&](const String& message) { ++turns, a.publish(message); });
  a.publish(String());
  context.executor().spin_some();
  EXPECT_EQ(turns, 1);
}

TEST_F(Callbacks, MayDestroyTheirOwnHandleOrTheirContext) {
  auto out = node.publisher<String>("t");
  std::string heard;
  Subscription<String> in;
  in = node.subscribe<String>("t", [&, captured = std::string(100, 'x')](const String& message) {
    in = {};
    heard += message.data + captured.back();
  });
  out.publish({"a"});
  out.publish({"b"});
  context.executor().spin_some();
  EXPECT_EQ(heard, "ax");

  const Timer timer = node.timer(1ms, [&] { context.close(); });
  context.spin();
  EXPECT_EQ(error_from([&] { out.publish({"c"}); }), ErrorCode::Closed);
}

TEST_F(Callbacks, HaveEndedWhenCloseReturns) {
  std::promise<void> entered;
  std::atomic<bool> ended = false;
  auto out = node.publisher<String>("t");
  RawSubscription in = node.subscribe<String>("t", [&](const String&) {
    entered.set_value();
    EXPECT_FALSE(in.wait_for_publishers(2));
    std::this_thread::sleep_for(20ms);  // Time for a close that does not wait to get ahead.
    ended = true;
  });
  out.publish({"first"});
  out.publish({"never delivered"});
  const std::jthread spinner([&] { context.spin(); });
  entered.get_future().wait();
  in.close();
  EXPECT_TRUE(ended);
  context.stop();
}

TEST_F(Callbacks, FindTheirOtherHandlesOpenWhileTheContextCloses) {
  std::promise<void> entered;
  Publisher<String> out;
  const Timer timer = node.timer(1ms, [&] {
    entered.set_value();
    EXPECT_FALSE(out.wait_for_subscribers());
    out.publish({"stop"});
  });
  out = node.publisher<String>("t");
  auto spun = std::async(std::launch::async, [&] { context.spin(); });
  entered.get_future().wait();
  context.close();
  EXPECT_NO_THROW(spun.get());
}

TEST_F(Callbacks, OnTwoExecutorsMayBothCloseTheContext) {
  Executor other;
  auto elsewhere = context.node("elsewhere", {.executor = other});
  std::latch both_running(2);
  const auto close_everything = [&] {
    both_running.arrive_and_wait();
    context.close();
    other.stop();
  };
  const Timer first = node.timer(1ms, close_everything);
  const Timer second = elsewhere.timer(1ms, close_everything);
  auto spun = std::async(std::launch::async, [&] { other.spin(); });
  context.spin();
  EXPECT_EQ(spun.wait_for(patience), std::future_status::ready);
}

TEST_F(Callbacks, ThatThrowLeaveThroughSpinAndLoseNothingElse) {
  auto out = node.publisher<String>("t");
  std::string heard;
  auto in = node.subscribe<String>("t", [&](const String& message) {
    if (message.data == "bad") throw std::logic_error("bad");
    heard += message.data;
  });
  out.publish({"bad"});
  out.publish({"good"});
  EXPECT_THROW(context.spin(), std::logic_error);
  EXPECT_TRUE(context.spin_until([&] { return heard == "good"; }, patience));
}

TEST_F(Callbacks, CannotSpinTheirOwnExecutor) {
  const Timer timer = node.timer(1ms, [&] { context.spin(); });
  EXPECT_EQ(error_from([&] { context.spin(); }), ErrorCode::InvalidArgument);
}

TEST_F(Callbacks, RunOnTheExecutorThatTheirNodeNames) {
  Executor other;
  auto elsewhere = context.node("elsewhere", {.ns = "robot", .executor = other});
  bool heard = false;
  auto in = elsewhere.subscribe<String>("t", [&](const String&) { heard = true; });
  node.publisher<String>("/robot/t").publish(String());
  context.executor().spin_some();
  EXPECT_FALSE(heard);
  other.spin_some();
  EXPECT_TRUE(heard);
}

TEST_F(Callbacks, OfATimerAreNeverEarlyAndStopWithIt) {
  const auto start = std::chrono::steady_clock::now();
  int calls = 0;
  Timer timer = node.timer(5ms, [&] { ++calls; });
  EXPECT_TRUE(context.spin_until([&] { return calls == 4; }, patience));
  EXPECT_GE(std::chrono::steady_clock::now() - start, 20ms);
  timer.close();
  context.spin_for(15ms);
  EXPECT_EQ(calls, 4);
  EXPECT_EQ(error_from([&] { return node.timer(0ms, [] {}); }), ErrorCode::InvalidArgument);
}

TEST_F(Callbacks, AreAnnouncedOnTheDescriptor) {
  const int descriptor = context.executor().descriptor();
  int calls = 0;
  auto in = node.subscribe<String>("t", [&](const String&) { ++calls; });
  EXPECT_FALSE(is_readable(descriptor, 0ms));
  node.publisher<String>("t").publish(String());
  EXPECT_TRUE(is_readable(descriptor, 30s));
  context.executor().spin_some();
  EXPECT_FALSE(is_readable(descriptor, 0ms));

  const Timer timer = node.timer(1ms, [&] { ++calls; });
  EXPECT_TRUE(is_readable(descriptor, 30s));
  context.executor().spin_some();
  EXPECT_EQ(calls, 2);
}

TEST_F(Callbacks, StopOnASignalWhoseHandlerIsThenRemoved) {
  Timer timer = node.timer(1ms, [&] { timer.close(), std::raise(SIGTERM); });
  context.spin_until_signal();
  EXPECT_EQ(std::signal(SIGTERM, SIG_DFL), SIG_DFL);
}

TEST_F(Callbacks, AndHandlesComeAndGoOnManyThreadsWhileTrafficFlows) {
  Context remote(options());
  auto sender = remote.node("sender");
  auto out = sender.publisher<String>("t", {.qos = Qos::latched()});
  const Timer traffic = node.timer(100us, [&] { out.publish({"x"}); });
  const std::jthread spinner([&] { context.spin(); });
  std::vector<std::future<void>> workers;
  for (const Qos& qos : {Qos(), Qos::latched(), Qos::keep_all()}) {
    workers.push_back(std::async(std::launch::async, [&, qos] {
      for (int round = 0; round < 50; ++round) {
        std::atomic<int> calls = 0;
        auto owner = context.node("worker");
        auto local = owner.publisher<String>(
            "t",
            {.qos = qos, .on_event = [&](const Event&) { ++calls; }, .warn_of_mismatches = false});
        auto in = owner.subscribe<String>("t", [&](const String&) { ++calls; },
                                          {.qos = qos, .warn_of_mismatches = false});
        local.publish({"y"});
        while (calls < 3) std::this_thread::yield();
        if (round % 2 == 0) owner.close();
      }
    }));
  }
  for (auto& worker : workers) worker.get();
  context.stop();
  EXPECT_EQ(context.graph().endpoints("/t").size(), 1U);
}

}  // namespace
}  // namespace rozen::test

#include <atomic>
#include <condition_variable>
#include <set>

#include "node/network.hpp"
#include "rozen/std_srvs/srv/trigger.hpp"

namespace rozen::test {
namespace {

/// Lets callbacks prove that they run at the same time.
class Meeting {
 public:
  explicit Meeting(int size) : size_(size) {}

  bool attend() {
    std::unique_lock lock(mutex_);
    ++present_;
    changed_.notify_all();
    return changed_.wait_for(lock, patience, [&] { return present_ >= size_; });
  }

 private:
  const int size_;
  int present_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

struct Threads : Network {
  Executor executor{4};
  Node pooled = context.node("pooled", {.executor = executor});
  Publisher<String> out = pooled.publisher<String>("t", {.qos = Qos::keep_all()});
  std::atomic<int> calls{0};
};

TEST_F(Threads, AReentrantCallbackRunsBesideItselfWithItsOwnMessage) {
  Meeting meeting(4);
  const auto in =
      pooled.subscribe<String>("t",
                               [&](const String& message) {
                                 const std::string before = message.data;
                                 if (meeting.attend() && message.data == before) ++calls;
                               },
                               {.group = pooled.callback_group(Concurrency::Reentrant)});
  for (const char* text : {"a", "b", "c", "d"}) out.publish(encode(String{text}));
  EXPECT_TRUE(executor.spin_until([&] { return calls == 4; }, patience));
}

TEST_F(Threads, ExclusiveGroupsRunBesideEachOther) {
  Meeting meeting(3);
  std::vector<Timer> timers;
  timers.reserve(3);
  for (int i = 0; i < 3; ++i) {
    timers.push_back(pooled.timer(1ms, [&] { calls += meeting.attend() ? 1 : -100; },
                                  {.group = pooled.callback_group()}));
  }
  EXPECT_TRUE(executor.spin_until([&] { return calls >= 3; }, patience));
}

TEST_F(Threads, ANodesCallbacksNeverOverlapAndTakeTurnsUnderOverload) {
  constexpr int subscriptions = 8;
  std::atomic<int> inside{0};
  std::vector<int> counts(subscriptions);
  std::vector<RawSubscription> readers;
  readers.reserve(subscriptions);
  for (int i = 0; i < subscriptions; ++i) {
    readers.push_back(pooled.subscribe<String>("t",
                                               [&, i](const String&) {
                                                 EXPECT_EQ(++inside, 1);
                                                 ++counts[i];
                                                 std::this_thread::yield();
                                                 --inside;
                                                 ++calls;
                                               },
                                               {.qos = Qos::keep_all()}));
  }
  for (int i = 0; i < 1000; ++i) out.publish(String{});
  ASSERT_TRUE(executor.spin_until([&] { return calls >= 500 * subscriptions; }, patience));
  const auto [fewest, most] = std::ranges::minmax(counts);
  EXPECT_LE(most - fewest, 2);
}

TEST_F(Threads, AFloodedReentrantGroupStarvesNoOther) {
  const auto in = pooled.subscribe<String>(
      "t", [&](const String& message) { out.publish(message); },
      {.qos = Qos::keep_all(), .group = pooled.callback_group(Concurrency::Reentrant)});
  for (int i = 0; i < 1000; ++i) out.publish(String{});
  const Timer timer = pooled.timer(1ms, [&] { ++calls; });
  EXPECT_TRUE(executor.spin_until([&] { return calls >= 20; }, patience));
}

TEST_F(Threads, AnExceptionOnAnyThreadLeavesThroughTheSpin) {
  Meeting meeting(2);
  const auto spinner = std::this_thread::get_id();
  const auto callback = [&] {
    if (meeting.attend() && std::this_thread::get_id() != spinner && calls++ == 0)
      throw std::range_error("x");
  };
  const Timer first = pooled.timer(1ms, callback, {.group = pooled.callback_group()});
  const Timer second = pooled.timer(1ms, callback, {.group = pooled.callback_group()});
  EXPECT_THROW(executor.spin_for(patience), std::range_error);
  EXPECT_TRUE(executor.spin_until([&] { return calls > 5; }, patience));
}

TEST_F(Threads, CallbacksThatCloseEachOtherDoNotDeadlock) {
  Meeting meeting(3);
  std::array<Timer, 3> timers;
  for (std::size_t i = 0; i < 3; ++i) {
    timers[i] = pooled.timer(1ms,
                             [&, i] {
                               meeting.attend();
                               timers[(i + 1) % 3].close();
                               ++calls;
                             },
                             {.group = pooled.callback_group()});
  }
  EXPECT_TRUE(executor.spin_until([&] { return calls >= 3; }, patience));
}

TEST_F(Threads, ClosingWaitsForEveryRunOfAReentrantCallback) {
  Meeting meeting(4);
  auto in = pooled.subscribe<String>("t",
                                     [&](const String&) {
                                       meeting.attend();
                                       std::this_thread::sleep_for(20ms);
                                       ++calls;
                                     },
                                     {.group = pooled.callback_group(Concurrency::Reentrant)});
  for (int i = 0; i < 3; ++i) out.publish(String{});
  const Spinner spinner(executor);
  ASSERT_TRUE(meeting.attend());
  in.close();
  EXPECT_EQ(calls, 3);
}

TEST_F(Threads, EveryThreadMayWaitForAServiceOfTheSameExecutor) {
  using std_srvs::srv::Trigger;
  const auto group = pooled.callback_group(Concurrency::Reentrant);
  const Service service = pooled.service<Trigger>(
      "go", [](const auto&) { return Trigger::Response{true}; }, {.group = group});
  auto client = pooled.client<Trigger>("go");
  Meeting meeting(4);
  const auto in = pooled.subscribe<String>(
      "t", [&](const String&) { calls += meeting.attend() && client.call({}).success; },
      {.group = group});
  for (int i = 0; i < 4; ++i) out.publish(String{});
  EXPECT_TRUE(executor.spin_until([&] { return calls == 4; }, patience));
}

TEST_F(Network, GraphEventsTellWhoComesAndGoes) {
  std::set<std::string> present;
  const Handle watch = node.watch_graph([&](const Entity& entity, bool comes) {
    const std::string name = entity.kind == EntityKind::Node ? entity.node() : entity.name;
    comes ? static_cast<void>(present.insert(name)) : static_cast<void>(present.erase(name));
  });
  Context other{options()};
  auto visitor = other.node("visitor", NodeOptions::bare());
  const auto publisher = visitor.publisher<String>("hello");
  EXPECT_TRUE(node.graph().wait_for_node("/visitor", patience));
  EXPECT_TRUE(node.graph().wait_for_topic("/hello", patience));
  EXPECT_FALSE(node.graph().wait_for_service("/hello", 0s));
  EXPECT_EQ(node.graph().endpoints_of("/visitor").size(), 1U);
  EXPECT_TRUE(context.spin_until(
      [&] { return present.contains("/visitor") && present.contains("/hello"); }, patience));
  other.close();
  EXPECT_TRUE(context.spin_until(
      [&] { return !present.contains("/visitor") && !present.contains("/hello"); }, patience));
  EXPECT_TRUE(context.spin_until([&] { return present.contains("/test"); }, patience));
}

}  // namespace
}  // namespace rozen::test

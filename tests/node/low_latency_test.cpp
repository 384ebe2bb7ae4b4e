// What could hang or lose a message once callbacks run on Zenoh's threads. The router is in this
// process too.

#include <atomic>
#include <latch>
#include <numeric>
#include <ranges>

#include "network.hpp"
#include "rozen/example_interfaces/srv/add_two_ints.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"

namespace rozen::test {
namespace {

using example_interfaces::srv::AddTwoInts;
using sensor_msgs::msg::Image;
using Numbers = std::vector<std::uint32_t>;

Image numbered(std::uint32_t number, std::size_t bytes = 0) {
  Image image;
  image.height = number;
  image.data.resize(bytes);
  return image;
}

Numbers up_to(std::size_t count) {
  Numbers numbers(count);
  std::ranges::iota(numbers, 0U);
  return numbers;
}

Numbers receive(Subscription<Image>& in, std::size_t count) {
  Numbers numbers;
  while (numbers.size() < count) {
    const auto image = in.receive(patience);
    if (!image) break;
    numbers.push_back(image->height);
  }
  return numbers;
}

Service adder(Node& node) {
  return node.service<AddTwoInts>("add", [](const AddTwoInts::Request& request) {
    return AddTwoInts::Response{.sum = request.a + request.b};
  });
}

/// `quick` is in the mode under test, and `node` sends it `nudge`s.
struct EitherMode : Network, testing::WithParamInterface<bool> {
  /// Spins until the condition holds, while nudges keep coming.
  bool nudge_until(const std::function<bool()>& done) {
    const std::jthread nudger([&](const std::stop_token& stop) {
      for (std::uint32_t number = 0; !stop.stop_requested(); ++number) {
        nudge.publish(numbered(number));
        std::this_thread::sleep_for(1ms);
      }
    });
    return quick_context.spin_until(done, patience);
  }

  const bool is_low = GetParam();
  Context quick_context{options({.low_latency = is_low})};
  Node quick = quick_context.node("quick");
  Publisher<Image> nudge = node.publisher<Image>("nudge");
};

INSTANTIATE_TEST_SUITE_P(, EitherMode, testing::Bool(),
                         [](const auto& mode) { return mode.param ? "LowLatency" : "Default"; });

TEST_P(EitherMode, OnlyLowLatencyRunsCallbacksOnAnotherThread) {
  int calls = 0, elsewhere = 0;
  const auto in =
      quick.subscribe<Image>("nudge", [&, spinning = std::this_thread::get_id()](const Image&) {
        ++calls;
        elsewhere += std::this_thread::get_id() != spinning ? 1 : 0;
      });
  ASSERT_TRUE(nudge_until([&] { return is_low ? elsewhere >= 20 : calls >= 20; }));
  EXPECT_EQ(elsewhere != 0, is_low);
}

TEST_P(EitherMode, CallbacksOfAllGroupsAndTheConditionRunOneAtATimeWithinTheSpin) {
  std::atomic<int> inside = 0, overlaps = 0, calls = 0;
  const auto visit = [&] {
    overlaps += inside++;
    std::this_thread::sleep_for(300us);
    --inside;
  };
  const auto on_nudge = [&](const Image&) {
    visit();
    ++calls;
  };
  const auto first = quick.subscribe<Image>("nudge", on_nudge);
  const auto second =
      quick.subscribe<Image>("nudge", on_nudge, {.group = CallbackGroup(quick_context.executor())});
  const auto timer = quick.timer(2ms, visit);
  for (int spin = 1; spin <= 20; ++spin) {
    ASSERT_TRUE(nudge_until([&] {
      visit();
      return calls >= 10 * spin;
    }));
    visit();
  }
  EXPECT_EQ(overlaps, 0);
}

TEST_P(EitherMode, AnExceptionComesOutOfTheSpin) {
  int calls = 0;
  const auto in = quick.subscribe<Image>("nudge", [&](const Image&) {
    if (++calls == 20) throw std::runtime_error("the motor is hot");
  });
  EXPECT_THROW(nudge_until([] { return false; }), std::runtime_error);
  EXPECT_EQ(calls, 20);
}

TEST_P(EitherMode, ACallbackClosesItsOwnSubscription) {
  int calls = 0;
  Subscription<Image> in;
  in = quick.subscribe<Image>("nudge", [&](const Image&) {
    if (++calls == 20) in.close();
  });
  int later = 0;
  const auto witness =
      quick.subscribe<Image>("nudge", [&](const Image&) { later += calls >= 20 ? 1 : 0; });
  ASSERT_TRUE(nudge_until([&] { return later >= 20; }));
  EXPECT_EQ(calls, 20);
}

TEST_P(EitherMode, TwoCallbacksPublishLargeMessagesAtEachOther) {
  constexpr std::uint32_t count = 12;
  struct Side {
    Side(Context& context, const std::string& own, const std::string& other, std::latch& both)
        : node(context.node(own)),
          out(node.publisher<Image>(own, {.qos = Qos::keep_last(count)})),
          in(node.subscribe<Image>(other, {.qos = Qos::keep_last(count)})),
          // Over the link that the other's messages take.
          start_other(node.publisher<Image>(other + "_start")),
          start(node.subscribe<Image>(own + "_start", [this, &both](const Image&) {
            both.arrive_and_wait();
            for (std::uint32_t number = 0; number < count; ++number)
              out.publish(numbered(number, number % 2 == 0 ? std::size_t{8} << 20 : 0));
          })) {}

    Node node;
    Publisher<Image> out;
    Subscription<Image> in;
    Publisher<Image> start_other;
    Subscription<Image> start;
  };
  Context other_context{options({.low_latency = is_low})};
  std::latch both(2);
  Side left(quick_context, "left", "right", both), right(other_context, "right", "left", both);
  const Spinner left_spinner(quick_context.executor()), right_spinner(other_context.executor());
  for (const auto* out : {&left.out, &right.out, &left.start_other, &right.start_other})
    ASSERT_TRUE(out->wait_for_subscribers(1, patience));
  left.start_other.publish(numbered(0));
  right.start_other.publish(numbered(0));
  EXPECT_EQ(receive(left.in, count), up_to(count));
  EXPECT_EQ(receive(right.in, count), up_to(count));
}

TEST_P(EitherMode, AKeepAllPublishToAFrozenReaderTimesOutAndLosesNothing) {
  auto frozen = node.subscribe<Image>("all", {.qos = Qos::keep_all(), .queue_bytes = 1 << 20});
  auto out = quick.publisher<Image>(
      "all", {.qos = Qos::keep_all(), .queue_bytes = 1 << 20, .max_blocking_time = 500ms});
  ASSERT_TRUE(out.wait_for_subscribers(1, patience));
  std::uint32_t sent = 0;
  std::optional<ErrorCode> error;
  const auto in = quick.subscribe<Image>("nudge", [&](const Image&) {
    if (error) return;
    error = error_from([&] { return out.publish(numbered(sent, 100'000)), ++sent; });
  });
  ASSERT_TRUE(nudge_until([&] { return error.has_value(); }));
  EXPECT_EQ(error, ErrorCode::Timeout);
  EXPECT_EQ(receive(frozen, sent), up_to(sent));
}

TEST_P(EitherMode, ALargeHistoryIsReplayedEitherWay) {
  constexpr std::uint32_t count = 1000;
  const Qos latched = Qos::latched(count);
  auto original = node.publisher<Image>("history", {.qos = latched});
  for (std::uint32_t number = 0; number < count; ++number)
    original.publish(numbered(number, 20'000));

  auto copy = quick.publisher<Image>("copy", {.qos = latched});
  Numbers copied;
  const auto in = quick.subscribe<Image>("history",
                                         [&](const Image& image) {
                                           copy.publish(image);
                                           copied.push_back(image.height);
                                         },
                                         {.qos = latched});
  ASSERT_TRUE(nudge_until([&] { return copied.size() == count; }));
  EXPECT_EQ(copied, up_to(count));
  auto late = node.subscribe<Image>("copy", {.qos = latched});
  EXPECT_EQ(receive(late, count), up_to(count));
}

TEST_P(EitherMode, ALateJoinerLearnsOfManyEndpoints) {
  constexpr std::size_t count = 2000;
  std::vector<Publisher<String>> many;
  while (many.size() < count)
    many.push_back(quick.publisher<String>("many_" + std::to_string(many.size())));
  const auto in = quick.subscribe<Image>("nudge", [](const Image&) {});
  const Spinner spinner(quick_context.executor());

  const Context late{options({.low_latency = is_low})};
  const Graph graph = late.graph();
  EXPECT_TRUE(graph.wait_until(
      [&] {
        nudge.publish(numbered(0));
        return std::ranges::all_of(many | std::views::reverse, [&](const auto& publisher) {
          return !graph.endpoints(publisher.entity().name).empty();
        });
      },
      patience));
}

TEST_P(EitherMode, WaitingForACallInACallbackWorksOrIsRefused) {
  const Service server = adder(node);
  const Spinner spinner(context.executor());
  auto client = quick.client<AddTwoInts>("add");
  ASSERT_TRUE(client.wait_for_service(patience));
  std::vector<std::string> waited;
  std::int64_t later = 0;
  const auto in = quick.subscribe<Image>("nudge", [&](const Image&) {
    if (waited.size() == 10) return;
    try {
      waited.push_back(std::to_string(client.call({.a = 1, .b = 2}, patience).sum));
    } catch (const Error& error) {
      waited.emplace_back(error.what());
    }
    client.call_async({.a = 2, .b = 3}).then([&](const auto& reply) { later += reply.get().sum; });
  });
  ASSERT_TRUE(nudge_until([&] { return later == 50; }));
  // Where the callback happened to run on the executor, a reply may be there before the wait.
  for (const std::string& outcome : waited)
    EXPECT_TRUE(outcome == "3" || (is_low && outcome.contains("low_latency"))) << outcome;
  EXPECT_EQ(std::ranges::count(waited, "3") < 10, is_low);
}

TEST_P(EitherMode, AServiceAnswersOtherContextsAndItsOwnCallbacks) {
  const Service server = adder(quick);
  auto own = quick.client<AddTwoInts>("add");
  std::atomic<std::int64_t> sum = 0;
  const auto in =
      quick.subscribe<Image>("nudge", [&](const Image&) { sum = own.call({.a = 1, .b = 2}).sum; });
  ASSERT_TRUE(nudge_until([&] { return sum == 3; }));

  const Spinner spinner(quick_context.executor());
  auto far = node.client<AddTwoInts>("add");
  ASSERT_TRUE(far.wait_for_service(patience));
  for (std::int64_t a = 0; a < 50; ++a) EXPECT_EQ(far.call({.a = a, .b = 1}, patience).sum, a + 1);
}

}  // namespace
}  // namespace rozen::test

#include <algorithm>
#include <future>
#include <list>

#include "node/network.hpp"
#include "rozen/robot/msg/bumper.hpp"
#include "rozen/robot/msg/letter.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/range.hpp"
#include "rozen/shape_msgs/msg/solid_primitive.hpp"
#include "rozen/type.hpp"

namespace rozen::test {
namespace {

using sensor_msgs::msg::Image;
using sensor_msgs::msg::Range;
using Topics = Network;
using Pixels = std::vector<std::uint8_t>;

TEST_F(Topics, AMovedMessageReachesItsOwnContextUncopiedAndOthersEncoded) {
  Context remote(options());
  auto listener = remote.node("listener");
  auto far = listener.subscribe<Image>("t");
  auto near = node.subscribe<Image>("t");
  auto view = node.subscribe<Image::View>("t");
  auto raw = node.subscribe("t", type_of<Image>());
  auto out = node.publisher<Image>("t");
  ASSERT_TRUE(out.wait_for_subscribers(4, patience));

  const Image original{.encoding = "mono8", .data = Pixels(100'000, 7)};
  Image moved = original;
  const std::uint8_t* pixels = moved.data.data();
  out.publish(std::move(moved));
  EXPECT_EQ(near.receive(0s)->data.data(), pixels);
  EXPECT_TRUE(std::ranges::equal(view.receive(0s)->data, original.data));
  EXPECT_EQ(raw.receive(0s).value().payload.to_vector(), encode(original));
  EXPECT_EQ(*far.receive(patience), original);
  EXPECT_EQ(near.statistics().received, 1U);
}

TEST_F(Topics, ABufferThatIsHandedOverIsSharedAndOneThatIsBorrowedIsCopied) {
  auto in = node.subscribe<Image::View>("t");
  auto out = node.publisher<Image::View>("t");
  auto buffer = std::make_shared<Pixels>(100'000, 1);
  out.publish({.data = {*buffer, buffer}});
  EXPECT_EQ(in.receive(0s)->data.data(), buffer->data());

  out.publish({.data = {*buffer, nullptr}});
  buffer->front() = 2;
  EXPECT_EQ(in.receive(0s)->data[0], 1);
}

TEST_F(Topics, ALoanIsFilledInPlace) {
  auto in = node.subscribe<Image::View>("t");
  auto out = node.publisher<Image::View>("t");
  const Image::View empty{.width = 3, .data = SharedArray<std::uint8_t>::placeholder(3)};
  Loan loan = out.loan(empty);
  const auto bytes = loan.bytes();
  std::ranges::fill(bytes, 9);
  out.publish(std::move(loan));
  const auto received = in.receive(0s);
  EXPECT_EQ(received->data.data(), bytes.data());
  EXPECT_EQ(encode(*received), encode(Image{.width = 3, .data = {9, 9, 9}}));

  EXPECT_EQ(error_from([&] { out.publish(empty); }), ErrorCode::InvalidArgument);
  EXPECT_EQ(error_from([&] { return out.loan(Image::View()); }), ErrorCode::InvalidArgument);
}

TEST_F(Topics, LatestGivesTheNewestUntilANewerOneComes) {
  auto in = node.subscribe<String>("t");
  int calls = 0;
  auto called = node.subscribe<String>("t", [&](const String&) { ++calls; });
  auto out = node.publisher<String>("t");
  EXPECT_FALSE(in.latest());
  for (const char* text : {"a", "b"}) out.publish({text});
  EXPECT_EQ(in.latest()->data, "b");
  EXPECT_EQ(in.latest()->data, "b");
  EXPECT_FALSE(in.receive(1ms));
  out.publish({"c"});
  EXPECT_EQ(in.receive(0s)->data, "c");
  EXPECT_EQ(in.latest().info().sequence, 3);

  EXPECT_EQ(called.latest()->data, "c");
  context.executor().spin_some();
  EXPECT_EQ(calls, 3);
}

TEST_F(Topics, HistoryReachesALateSubscriptionOfTheSameContextOnce) {
  auto first = node.publisher<String>("t", {.qos = Qos::latched(2)});
  auto second = node.publisher<String>("t", {.qos = Qos::latched(1)});
  for (const char* text : {"a", "b"}) first.publish({text});
  second.publish({"c"});
  first.publish({"d"});
  auto in = node.subscribe<String>("t", {.qos = Qos::latched(10)});
  auto deaf = node.subscribe<String>("t", {.qos = Qos::latched(10), .ignore_local = true});
  std::string heard;
  while (const auto message = in.receive(50ms)) heard += message->data;
  EXPECT_EQ(heard, "bcd");
  EXPECT_EQ(deaf.statistics().received, 0U);
  EXPECT_EQ(deaf.publisher_count(), 0U);
}

TEST_F(Topics, KeepAllPushesBackWithinAContext) {
  auto in = node.subscribe<String>("t", {.qos = Qos::keep_all(), .queue_bytes = 1000});
  auto out = node.publisher<String>("t", {.qos = Qos::keep_all(), .max_blocking_time = 10ms});
  out.publish({std::string(2000, 'a')});
  EXPECT_EQ(error_from([&] { out.publish({"refused"}); }), ErrorCode::Timeout);
  EXPECT_EQ(in.receive(0s)->data.size(), 2000U);
  out.publish({"b"});
  EXPECT_EQ(in.receive(0s).info().sequence, 2);
}

TEST_F(Topics, KeepLastCanBeBoundedInBytesToo) {
  auto in = node.subscribe<String>("t", {.qos = Qos::keep_last(100), .queue_bytes = 15'000});
  auto out = node.publisher<String>("t");
  for (const char letter : {'a', 'b', 'c'}) out.publish({std::string(10'000, letter)});
  EXPECT_EQ(in.receive(0s)->data[0], 'b');
  EXPECT_EQ(in.statistics().dropped, 1U);
}

TEST_F(Topics, ClosingEndsEveryWait) {
  auto in = node.subscribe<String>("t");
  auto out = node.publisher<String>("u");
  const auto wait = [](auto action) {
    return std::async(std::launch::async, [action] {
      bool succeeded = false;
      error_from([&] { return succeeded = action(); });
      return succeeded;
    });
  };
  auto received = wait([&] { return static_cast<bool>(in.receive()); });
  auto matched = wait([&] { return out.wait_for_subscribers(); });
  EXPECT_EQ(received.wait_for(10ms), std::future_status::timeout);
  node.close();
  EXPECT_FALSE(received.get());
  EXPECT_FALSE(matched.get());
  EXPECT_EQ(error_from([&] { return in.receive(); }), ErrorCode::Closed);
  EXPECT_EQ(error_from([&] { return node.publisher<String>("t"); }), ErrorCode::Closed);
  EXPECT_EQ(error_from([] { Publisher<String>().publish(String()); }), ErrorCode::Closed);
  EXPECT_TRUE(context.graph().topics().empty());
}

TEST_F(Topics, WhatBreaksALimitOrABoundIsRefusedAndTakesNoNumber) {
  Context limited(options({.limits = {.message_bytes = 100}}));
  auto small = limited.node("small");
  auto in = small.subscribe<String>("t");
  auto out = small.publisher<String>("t");
  EXPECT_EQ(error_from([&] { out.publish({std::string(100, 'x')}); }), ErrorCode::LimitExceeded);
  EXPECT_EQ(error_from([&] { out.publish(Payload(Pixels(101))); }), ErrorCode::LimitExceeded);
  out.publish({"fits"});
  EXPECT_EQ(in.receive(0s).info().sequence, 1);

  auto shapes = node.publisher<shape_msgs::msg::SolidPrimitive>("s");
  EXPECT_EQ(error_from([&] { shapes.publish({.dimensions = {1, 2, 3, 4}}); }), ErrorCode::BadValue);
  EXPECT_EQ(
      error_from([&] { return node.subscribe("t", {"p/msg/T", "other", type_of<String>()}); }),
      ErrorCode::TypeMismatch);
  EXPECT_EQ(error_from([&] { return node.subscribe("t", {"p/msg/T", "**"}); }),
            ErrorCode::InvalidArgument);
}

TEST_F(Topics, ContextsOfOtherDistrosDomainsAndRoutersShareAProcess) {
  const Router second_router({.listen = {"127.0.0.1:0"}, .use_environment = false});
  const std::vector<Options> networks{
      options(),
      options({.distro = Distro::Humble}),
      options({.domain = 5}),
      {.connect = second_router.endpoints(), .distro = Distro::Lyrical, .use_environment = false}};
  struct End {
    explicit End(const Options& settings) : context(settings) {}
    Context context;
    Node node = context.node("end");
  };
  std::list<End> ends;
  std::vector<Subscription<Range>> inputs;
  inputs.reserve(networks.size());
  for (const Options& network : networks) {
    inputs.push_back(
        ends.emplace_back(network).node.subscribe<Range>("t", {.warn_of_mismatches = false}));
  }
  for (std::size_t i = 0; i < networks.size(); ++i) {
    auto out =
        ends.emplace_back(networks[i]).node.publisher<Range>("t", {.warn_of_mismatches = false});
    ASSERT_TRUE(out.wait_for_subscribers(1, patience));
    out.publish({.range = static_cast<float>(i), .variance = 0.5});
    const auto received = inputs[i].receive(patience);
    ASSERT_TRUE(received);
    EXPECT_EQ(received->range, static_cast<float>(i));
    EXPECT_EQ(received->variance, networks[i].distro == Distro::Humble ? 0 : 0.5);
  }
  for (const auto& in : inputs) EXPECT_EQ(in.statistics().received, 1U);
}

TEST_F(Topics, AStandardTypeWithinAUsersFollowsTheDistroToo) {
  using robot::msg::Bumper;
  Context humble(options({.distro = Distro::Humble}));
  auto old = humble.node("old");
  auto raw = old.subscribe("t", {"robot/msg/Bumper", "TypeHashNotSupported"});
  auto typed = old.subscribe<Bumper>("t");
  const Bumper message{.ranges = {{.range = 2, .variance = 3}}, .after = 7};
  old.publisher<Bumper>("t").publish(message);

  auto expected = encode(message);
  expected.erase(expected.end() - 1 - sizeof(float), expected.end() - 1);
  EXPECT_EQ(raw.receive(0s).value().payload.to_vector(), expected);
  EXPECT_EQ(*typed.receive(0s), (Bumper{.ranges = {{.range = 2}}, .after = 7}));
  EXPECT_EQ(node.publisher<Bumper>("u").entity().hash, Message<Bumper>::hash);

  EXPECT_EQ(error_from([&] { return old.publisher<robot::msg::Letter>("l"); }),
            ErrorCode::BadDefinition);
  EXPECT_EQ(error_from([&] { return node.publisher<robot::msg::Letter>("l"); }), std::nullopt);
}

}  // namespace
}  // namespace rozen::test

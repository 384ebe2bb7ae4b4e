#include <cmath>
#include <future>
#include <numbers>

#include "rozen/geometry_msgs/msg/pose_stamped.hpp"
#include "tf/fixtures.hpp"

namespace rozen::tf {
namespace {

LookupError failure_of(const Buffer& buffer, std::string_view target, std::string_view source,
                       Duration time = {}, Duration timeout = {}) try {
  EXPECT_FALSE(buffer.can_transform(target, source, Time(time)));
  buffer.lookup(target, source, Time(time), timeout);
  throw std::logic_error("the lookup succeeded");
} catch (const LookupError& error) {
  return error;
}

/// map -> odom from 10 s to 20 s, odom -> base from 12 s to 16 s, and a static laser on that.
Buffer robot() {
  Buffer buffer;
  buffer.set(link("map", "odom", 10s, 100));
  buffer.set(link("map", "odom", 20s, 200));
  buffer.set(link("odom", "base", 16s, 8));
  buffer.set(link("odom", "base", 12s, 4));
  buffer.set(link("base", "laser", 99s, 0.5), true);
  return buffer;
}

TEST(Buffer, TheLatestTimeIsThatOfTheSlowestLinkOnTheWay) {
  const Buffer buffer = robot();
  EXPECT_EQ(buffer.lookup("map", "laser"), link("map", "laser", 16s, 168.5));
  EXPECT_EQ(buffer.lookup("/odom", "/map"), link("odom", "map", 20s, -200));
  EXPECT_EQ(buffer.lookup("base", "laser"), link("base", "laser", 0s, 0.5));
  EXPECT_EQ(buffer.lookup("base", "laser", Time(500s)), link("base", "laser", 500s, 0.5));
  EXPECT_EQ(buffer.lookup("base", "base"), link("base", "base", 16s));
  EXPECT_EQ(buffer.lookup("unknown", "unknown", Time(1s)), link("unknown", "unknown", 1s));
}

TEST(Buffer, ALookupAcrossTimeGoesThroughTheFixedFrame) {
  const Buffer buffer = robot();
  EXPECT_EQ(buffer.lookup("base", Time(15s), "laser", Time(13s), "odom"),
            link("base", "laser", 15s, -1.5));
  EXPECT_EQ(x_of(buffer.lookup("base", Time(15s), "laser", Time(13s), "map")), -21.5);
  EXPECT_FALSE(buffer.can_transform("base", Time(15s), "laser", Time(17s), "odom"));
  EXPECT_FALSE(buffer.can_transform("base", Time(17s), "laser", Time(15s), "odom"));
}

TEST(Buffer, AStampedPoseIsMovedAtItsOwnTime) {
  Buffer buffer = robot();
  TransformStamped mount = link("base", "laser", {}, 0.5);
  mount.transform.rotation = from_rpy({.yaw = std::numbers::pi / 2});
  buffer.set(mount, true);
  const geometry_msgs::msg::PoseStamped seen{{{13, 0}, "laser"}, {{2, 0, 0}}};
  const auto moved = buffer.transform(seen, "odom");
  EXPECT_EQ(moved.header, link("odom", "", 13s).header);
  EXPECT_NEAR(moved.pose.position.x, 5.5, 1e-12);
  EXPECT_NEAR(moved.pose.position.y, 2, 1e-12);
  EXPECT_EQ(moved.pose.orientation, mount.transform.rotation);
}

TEST(Buffer, AFailureNamesTheLinkThatMissesTheTimeByMost) {
  const Buffer buffer = robot();
  const LookupError late = failure_of(buffer, "map", "laser", 20250ms);
  EXPECT_EQ(std::tuple(late.cause, late.parent, late.frame, late.gap),
            std::tuple(Cause::Stale, "odom", "base", 4250ms));
  EXPECT_STREQ(
      late.what(),
      "cannot transform from 'laser' to 'map' at 20.25: the link 'odom' -> 'base' is stale by "
      "4.25 s: its newest transform is from 16");
  EXPECT_EQ(failure_of(buffer, "laser", "map", 16s + 1ns).gap, 1ns);

  const LookupError early = failure_of(buffer, "laser", "map", 11s);
  EXPECT_EQ(std::tuple(early.cause, early.frame, early.gap), std::tuple(Cause::TooOld, "base", 1s));
  EXPECT_TRUE(mentions(early.what(), {"starts 1 s too late", "from 12"}));
  // A link above both frames does not count.
  EXPECT_TRUE(buffer.can_transform("laser", "base", Time(30s)));
}

TEST(Buffer, ALinkThatStoppedIsBlamedAndNotTheOneThatWentOn) {
  Buffer buffer = robot();
  buffer.set(link("map", "odom", 29s));
  const LookupError error = failure_of(buffer, "map", "laser");
  EXPECT_EQ(std::tuple(error.cause, error.frame, error.gap), std::tuple(Cause::Stale, "base", 4s));
  EXPECT_TRUE(mentions(error.what(), {"from 16, and the oldest of 'map' -> 'odom' from 20"}));
}

TEST(Buffer, AMissingFrameOrLinkIsNamed) {
  Buffer buffer = robot();
  EXPECT_TRUE(mentions(failure_of(Buffer(), "map", "base").what(),
                       {"no frame 'map' is known, nor any other"}));
  const LookupError unknown = failure_of(buffer, "map", "lazer\x1b[2J");
  EXPECT_EQ(std::tuple(unknown.cause, unknown.frame),
            std::tuple(Cause::UnknownFrame, "lazer\x1b[2J"));
  EXPECT_TRUE(
      mentions(unknown.what(), {"no frame 'lazer\\x1b[2J' is known; the nearest is 'laser'"}));

  buffer.set(link("dock", "plug"), true);
  for (const Duration time : {0s, 14s, 50s}) {
    const LookupError split = failure_of(buffer, "plug", "laser", time);
    EXPECT_EQ(std::tuple(split.cause, split.frame, split.parent),
              std::tuple(Cause::NotConnected, "map", "dock"));
  }
  EXPECT_TRUE(
      fails(ErrorCode::InvalidArgument, {"needs a name"}, [&] { buffer.lookup("/", "map"); }));
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {"no stamp"},
                    [&] { buffer.lookup("map", "base", Time::min()); }));
}

TEST(Buffer, AFrameKeepsItsParentUntilTheNextTransform) {
  Buffer buffer;
  buffer.set(link("table", "hand", {}, 10), true);
  buffer.set(link("table", "cup", 1s, 1));
  buffer.set(link("hand", "cup", 2s, 2));
  buffer.set(link("hand", "cup", 3s, 4));
  EXPECT_EQ(x_of(buffer.lookup("table", "cup", Time(1900ms))), 1);
  EXPECT_EQ(x_of(buffer.lookup("table", "cup", Time(2500ms))), 13);
}

TEST(Buffer, OnlyAWayThroughALoopFails) {
  Buffer buffer;
  for (const auto& [parent, child] :
       {std::pair("a", "b"), {"b", "c"}, {"c", "a"}, {"c", "tail"}, {"x", "y"}})
    buffer.set(link(parent, child, 1s, 1));
  for (const auto& [target, source] :
       {std::pair("a", "b"), {"b", "a"}, {"tail", "a"}, {"a", "tail"}, {"y", "a"}, {"a", "y"}}) {
    EXPECT_EQ(failure_of(buffer, target, source).cause, Cause::Loop) << target << source;
    EXPECT_EQ(failure_of(buffer, target, source, 1s).cause, Cause::Loop) << target << source;
  }
  EXPECT_EQ(x_of(buffer.lookup("c", "tail")), 1);

  // A link that was turned round is no loop.
  buffer.set(link("y", "x", 2s, 5));
  EXPECT_EQ(buffer.lookup("y", "x"), link("y", "x", 2s, 5));
  EXPECT_EQ(x_of(buffer.lookup("x", "y", Time(2s))), -5);
}

TEST(Buffer, WhatIsMalformedIsRefusedAndChangesNothing) {
  const auto with = [](const Transform& transform) {
    TransformStamped stamped = link("odom", "base", 17s);
    stamped.transform = transform;
    return stamped;
  };
  const std::vector<std::pair<TransformStamped, std::string>> cases{
      {link("", "base"), "frame_id is empty"},
      {link("odom", "/"), "child_frame_id is empty"},
      {link("/base", "base"), "its own parent"},
      {link("odom", std::string(256, 'x')), "longer than 255 bytes"},
      {link("odom", "base", 5s), "11 s older than the newest"},
      {with({{0, NAN, 0}}), "not finite"},
      {with({{0, 0, INFINITY}}), "not finite"},
      {with({{}, {0, 0, 0, 0}}), "not a unit quaternion"},
      {with({{}, {0, 0, 0.23, 1}}), "not a unit quaternion"},
      {with({{}, {NAN, 0, 0, 1}}), "not a unit quaternion"}};
  Buffer buffer = robot();
  for (const auto& [transform, reason] : cases) {
    EXPECT_TRUE(fails(ErrorCode::BadValue, {reason}, [&] { buffer.set(transform); }));
    buffer.add({&transform, 1});
  }
  EXPECT_EQ(buffer.frames().size(), 4U);
  EXPECT_EQ(buffer.lookup("odom", "base"), link("odom", "base", 16s, 8));
  EXPECT_TRUE(mentions(failure_of(buffer, "odom", "base", 17s).what(),
                       {"Transforms of 'base' were refused (8 so far)", "unit quaternion"}));
}

TEST(Buffer, ARoundedRotationStretchesNothing) {
  Buffer buffer;
  buffer.set({{{}, "a"}, "b", {{}, {0, 0, 0.7, 0.7}}}, true);
  EXPECT_NEAR(apply(buffer.lookup("a", "b").transform, Point{100, 0, 0}).y, 100, 1e-12);
}

TEST(Buffer, AStreamWhoseStampsGoBackForGoodStartsAnew) {
  Buffer buffer({.warn_of_faults = false});
  const auto add = [&](Duration stamp) { buffer.add({{link("a", "b", stamp)}}); };
  const auto newest = [&] { return stamp_of(buffer.lookup("a", "b")); };
  // Late ones among new ones are only late.
  for (const auto stamp : {10s, 5s, 11s, 6s, 12s, 7s}) add(stamp);
  EXPECT_EQ(newest(), 12s);
  EXPECT_TRUE(buffer.can_transform("a", "b", Time(5s)));
  // One stamp from the far future would otherwise shut out all that follow.
  for (const auto stamp : {100000000ms, 13000ms, 13900ms}) add(stamp);
  EXPECT_EQ(newest(), 100000s);
  add(14s);
  EXPECT_EQ(newest(), 14s);
}

TEST(Buffer, ThePastIsBoundedByTimeAndByCount) {
  Buffer buffer({.history = 5s, .most_transforms = 100});
  for (int second = 1; second <= 20; ++second) buffer.set(link("a", "slow", 1s * second));
  EXPECT_EQ(buffer.frames().back().oldest, Time(15s));
  for (int tick = 0; tick < 10'000; ++tick) buffer.set(link("a", "fast", 20s + 1us * tick, tick));
  const FrameInfo fast = buffer.frames()[1];
  EXPECT_LT(fast.newest - fast.oldest, 100us);
  EXPECT_EQ(x_of(buffer.lookup("a", "fast", fast.newest - 40500ns)), 9958.5);
  EXPECT_EQ(buffer.frames().back().oldest, Time(15s));
}

TEST(Buffer, SilentFramesMakeRoomForNewOnes) {
  Buffer buffer({.history = 2s, .most_frames = 10});
  buffer.set(link("base", "camera"), true);
  for (int second = 1; second <= 100; ++second) {
    buffer.set(link("camera", "tag" + std::to_string(second), 1s * second));
    buffer.set(link("keyframe" + std::to_string(second), "base", 1s * second));
  }
  EXPECT_TRUE(buffer.can_transform("keyframe98", "tag98", Time(98s)));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"most_frames, 10"}, [&] {
    for (const char* name : {"u", "v", "w"}) buffer.set(link("camera", name, 100s));
  }));
  EXPECT_EQ(buffer.frames().size(), 10U);

  buffer.clear();
  EXPECT_EQ(buffer.frames().size(), 2U);
  EXPECT_TRUE(buffer.can_transform("base", "camera"));
}

TEST(Buffer, RefusalsOfEverNewFramesAreCountedTogether) {
  Buffer buffer({.warn_of_faults = false});
  for (int i = 0; i < 1000; ++i) buffer.add({{link("", std::to_string(i))}});
  ASSERT_EQ(buffer.refusals().size(), 257U);
  EXPECT_EQ(buffer.refusals().front().count, 744U);
}

TEST(Buffer, AWaitEndsWithTheTransformOrWhenThatCannotCome) {
  Buffer buffer = robot();
  auto waiting = std::async(std::launch::async,
                            [&] { return buffer.lookup("map", "base", Time(17s), forever); });
  EXPECT_EQ(failure_of(buffer, "map", "base", 17s, 20ms).cause, Cause::Stale);
  buffer.set(link("odom", "base", 18s, 10));
  EXPECT_EQ(x_of(waiting.get()), 179);
  EXPECT_EQ(failure_of(buffer, "map", "base", 1s, forever).cause, Cause::TooOld);
}

}  // namespace
}  // namespace rozen::tf

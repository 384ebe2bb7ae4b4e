// Caches and synchronisers.

#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "node/network.hpp"
#include "rozen/cache.hpp"
#include "rozen/geometry_msgs/msg/point_stamped.hpp"
#include "rozen/std_msgs/msg/header.hpp"
#include "rozen/synchronizer.hpp"
#include "rozen/type.hpp"

namespace rozen::test {
namespace {

using geometry_msgs::msg::PointStamped;
using std_msgs::msg::Header;
using Sets = std::vector<std::vector<int>>;

Time at(int seconds) { return Time(std::chrono::seconds(seconds)); }
int stamp_of(const Received<PointStamped>& message) {
  return message ? message->header.stamp.sec : -1;
}

struct ByTime : Network {
  void publish(std::size_t topic, std::initializer_list<int> stamps) {
    for (const int stamp : stamps) {
      outs.at(topic).publish({.header = {.stamp = {.sec = stamp}}});
      context.executor().spin_some();
    }
  }

  auto synchronizer(const SynchronizerOptions& options) {
    return Synchronizer<PointStamped, PointStamped, PointStamped>(
        node, {"a", "b", "c"},
        [&](const auto&... set) { sets.push_back({set.header.stamp.sec...}); }, options);
  }

  std::array<Publisher<PointStamped>, 3> outs{node.publisher<PointStamped>("a"),
                                              node.publisher<PointStamped>("b"),
                                              node.publisher<PointStamped>("c")};
  Sets sets;
};

TEST_F(ByTime, ACacheFindsMessagesByTheirStamps) {
  Cache<PointStamped> cache(node, "a", {.index = CacheIndex::HeaderStamp});
  EXPECT_FALSE(cache.nearest(at(0)) || cache.oldest() || cache.newest());
  publish(0, {30, 10, 20, 40});
  EXPECT_EQ(stamp_of(cache.oldest()), 10);
  EXPECT_EQ(stamp_of(cache.newest()), 40);
  for (const auto [time, before, after, nearest] : {std::array{9, -1, 10, 10},
                                                    {20, 20, 20, 20},
                                                    {25, 20, 30, 20},
                                                    {26, 20, 30, 30},
                                                    {41, 40, -1, 40}}) {
    EXPECT_EQ(stamp_of(cache.before(at(time))), before) << time;
    EXPECT_EQ(stamp_of(cache.after(at(time))), after) << time;
    EXPECT_EQ(stamp_of(cache.nearest(at(time))), nearest) << time;
  }
  const auto interval = cache.interval(at(20), at(30));
  ASSERT_EQ(interval.size(), 2U);
  EXPECT_EQ(stamp_of(interval[1]), 30);
  EXPECT_TRUE(cache.interval(at(30), at(20)).empty());
}

TEST_F(ByTime, ACacheIsBoundedAndFollowsAClockThatJumpsBack) {
  Cache<PointStamped> cache(node, "a", {.capacity = 2, .index = CacheIndex::HeaderStamp});
  publish(0, {100, 101, 102});
  EXPECT_EQ(stamp_of(cache.oldest()), 101);
  publish(0, {1, 2});
  EXPECT_EQ(stamp_of(cache.newest()), 2);
  EXPECT_EQ(cache.size(), 2U);
  EXPECT_EQ(cache.statistics().dropped, 3U);
}

TEST_F(ByTime, ACacheByReceiveTimeNeedsNoStamp) {
  Cache<String> cache(node, "t");
  auto out = node.publisher<String>("t");
  out.publish({"early"});
  const Time between = node.now();
  while (node.now() == between) continue;
  out.publish({"late"});
  EXPECT_EQ(cache.before(between)->data, "early");
  EXPECT_EQ(cache.newest()->data, "late");
  EXPECT_EQ(
      error_from([&] { return Cache<String>(node, "t", {.index = CacheIndex::HeaderStamp}); }),
      ErrorCode::InvalidArgument);
  EXPECT_EQ(error_from([&] { return Cache<String>(node, "t", {.capacity = 0}); }),
            ErrorCode::InvalidArgument);
}

TEST_F(ByTime, AnUntypedCacheReadsTheStampFromThePayload) {
  RawCache cache(node, {"h", type_of<Header>()}, {.index = CacheIndex::HeaderStamp});
  auto out = node.publisher("h", type_of<Header>());
  const auto payload = encode(Header{.stamp = {5, 7}});
  out.publish(Bytes(payload).first(6));
  out.publish(payload);
  EXPECT_EQ(cache.size(), 1U);
  EXPECT_FALSE(cache.before(at(5) + 6ns));
  EXPECT_EQ(cache.before(at(5) + 7ns).value().payload.to_vector(), payload);
}

TEST_F(ByTime, AnExactSynchroniserEmitsEqualStampsAndCountsTheRest) {
  const auto exact = synchronizer({});
  publish(0, {1, 2, 3, 4});
  publish(1, {2, 4});
  publish(2, {1, 2});
  EXPECT_EQ(sets, (Sets{{2, 2, 2}}));
  publish(2, {2, 4});
  EXPECT_EQ(sets, (Sets{{2, 2, 2}, {4, 4, 4}}));
  EXPECT_EQ(exact.inputs()[0].unmatched, 2U);
  EXPECT_EQ(exact.inputs()[1].unmatched, 0U);
}

TEST_F(ByTime, AnApproximateSynchroniserEmitsTheTightestSetAtOnce) {
  const auto approximate = synchronizer({.tolerance = 5s});
  publish(0, {7, 9, 13});
  publish(1, {6, 11, 14});
  publish(2, {10});
  EXPECT_EQ(sets, (Sets{{9, 11, 10}}));
  publish(2, {19});
  EXPECT_EQ(sets.size(), 1U);
  publish(0, {15});
  EXPECT_EQ(sets.back(), (std::vector{15, 14, 19}));
}

TEST_F(ByTime, ASynchroniserSaysWhichInputIsStale) {
  using Names = std::vector<std::string>;
  const auto exact = synchronizer({});
  publish(0, {1000});
  publish(1, {1});
  EXPECT_EQ(exact.stale_inputs(1h), Names{"/c"});
  EXPECT_EQ(exact.stale_inputs(100s), (Names{"/b", "/c"}));
  EXPECT_EQ(exact.stale_inputs(0s).size(), 3U);
}

TEST_F(ByTime, ASynchroniserEmitsExactlyWhenASetFits) {
  EXPECT_TRUE(rc::check([&] {
    const int tolerance = *rc::gen::inRange(0, 4);
    const auto approximate =
        synchronizer({.tolerance = std::chrono::seconds(tolerance), .capacity = 100});
    std::array<std::multiset<int>, 3> waiting;
    for (int step = 0; step < 30; ++step) {
      const auto topic = *rc::gen::element<std::size_t>(0, 1, 2);
      const int stamp = step / 2 + *rc::gen::resize(100, rc::gen::inRange(0, 6));
      waiting.at(topic).insert(stamp);
      int tightest = 1000;
      for (const int a : waiting[0])
        for (const int b : waiting[1])
          for (const int c : waiting[2])
            tightest = std::min(tightest, std::max({a, b, c}) - std::min({a, b, c}));
      sets.clear();
      publish(topic, {stamp});
      RC_ASSERT(sets.size() == (tightest <= tolerance ? 1U : 0U));
      if (sets.empty()) continue;
      RC_ASSERT(std::ranges::max(sets[0]) - std::ranges::min(sets[0]) == tightest);
      for (std::size_t i = 0; i < 3; ++i) {
        waiting.at(i).erase(waiting.at(i).begin(),
                            std::next(waiting.at(i).lower_bound(sets[0][i])));
      }
    }
  }));
}

}  // namespace
}  // namespace rozen::test

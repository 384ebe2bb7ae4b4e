#include "graph/cache.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace rozen::graph {
namespace {

const std::string node = "@ros2_lv/0/ab/0/0/NN/%/%robot/arm";
const std::string publisher = "@ros2_lv/0/ab/0/1/MP/%/%robot/arm/%t/p::msg::dds_::A_/H/::,:,:,:,,";
const std::string subscription =
    "@ros2_lv/0/ab/0/2/MS/%/%robot/arm/%t/p::msg::dds_::B_/H/::,:,:,:,,";
const std::string service = "@ros2_lv/0/ab/0/3/SS/%/%robot/arm/%s/p::srv::dds_::S_/H/::,:,:,:,,";

struct GraphCache : testing::Test {
  std::shared_ptr<Cache> cache = std::make_shared<Cache>(wire::rmw_zenoh_format());
};

TEST_F(GraphCache, TokensMayRepeatAndComeInAnyOrder) {
  for (const auto& token : {publisher, service, publisher, subscription, node, node})
    cache->apply(token, true);
  ASSERT_EQ(cache->nodes().size(), 1U);
  EXPECT_EQ(cache->nodes()[0].node(), "/robot/arm");
  ASSERT_EQ(cache->topics().size(), 1U);
  EXPECT_EQ(cache->topics()[0].types, (std::vector<std::string>{"p/msg/A", "p/msg/B"}));
  EXPECT_EQ(cache->topics()[0].publishers, 1U);
  EXPECT_EQ(cache->endpoints("/s").at(0).kind, EntityKind::Service);

  for (const auto& token : {node, publisher, publisher, subscription}) cache->apply(token, false);
  EXPECT_TRUE(cache->nodes().empty());
  EXPECT_TRUE(cache->topics().empty());
}

TEST_F(GraphCache, AListenerHearsOfEachChangeOnceUntilItIsDropped) {
  cache->apply(publisher, true);
  std::vector<std::pair<std::uint64_t, bool>> heard;
  auto listening = cache->listen(
      "/t", [&](const Entity& entity, bool present) { heard.emplace_back(entity.id, present); });
  for (const auto& token : {publisher, subscription, service}) cache->apply(token, true);
  cache->apply(publisher, false);
  cache->apply(publisher, false);
  listening.reset();
  cache->apply(subscription, false);
  EXPECT_EQ(heard, (decltype(heard){{1, true}, {2, true}, {1, false}}));
}

TEST_F(GraphCache, AWaitEndsWithAChangeATimeoutOrTheClose) {
  const auto has_node = [&] { return !cache->nodes().empty(); };
  EXPECT_FALSE(cache->wait_until(has_node, std::chrono::milliseconds(1)));
  const std::jthread announcer([&] { cache->apply(node, true); });
  EXPECT_TRUE(cache->wait_until(has_node, forever));
  const std::jthread closer([&] { cache->close(); });
  EXPECT_FALSE(cache->wait_until([] { return false; }, forever));
}

}  // namespace
}  // namespace rozen::graph

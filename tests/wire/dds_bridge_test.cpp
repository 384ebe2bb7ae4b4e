#include "wire/dds_bridge.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "rozen/registry.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
#include "vectors.hpp"
#include "wire/key_format.hpp"

namespace rozen::wire {
namespace {

const std::string token_start = "@/ab/@ros2_lv/";

std::vector<std::string> captured(const std::string& kind, const std::string& field) {
  std::vector<std::string> values;
  for (const auto& record : test::records_of("ros2dds.jsonl")) {
    if (record["kind"] == kind) values.push_back(record[field]);
  }
  return values;
}

std::vector<Entity> captured_entities() {
  std::vector<Entity> all;
  for (const std::string& token : captured("token", "key")) {
    if (token.starts_with("@/")) all.append_range(parse_dds_bridge_token(token).value());
  }
  return all;
}

Entity captured_end(EntityKind kind, std::string_view name) {
  for (const Entity& entity : captured_entities()) {
    if (entity.kind == kind && entity.name == name) return entity;
  }
  throw std::out_of_range(std::string(name));
}

Entity only_entity(const std::string& tail) {
  return parse_dds_bridge_token(token_start + tail).value().at(0);
}

TEST(DdsBridge, TopicsHaveTheirTypeHashAndQos) {
  const Entity joints = captured_end(EntityKind::Publisher, "/arm/joints");
  EXPECT_EQ(joints.type, "sensor_msgs/msg/JointState");
  EXPECT_EQ(joints.hash, Registry().get(joints.type)->hash);
  EXPECT_EQ(joints.qos, Qos::latched(3));
  EXPECT_EQ(captured_end(EntityKind::Subscription, "/orders").qos, Qos::keep_all());

  const Entity chatter = captured_end(EntityKind::Publisher, "/chatter");
  EXPECT_EQ(chatter.qos, Qos{});
  EXPECT_EQ(ros2dds_format().data_key(chatter), captured("sample", "key").at(0));
  EXPECT_EQ(ros2dds_format().buffer_group_key(chatter), std::nullopt);
}

TEST(DdsBridge, AnActionIsFiveEndpoints) {
  using enum EntityKind;
  const std::string action = "example_interfaces/action/Fibonacci";
  for (const auto& [service, topic] : {std::pair(Service, Publisher), {Client, Subscription}}) {
    EXPECT_EQ(captured_end(service, "/fibonacci/_action/send_goal").type, action + "_SendGoal");
    EXPECT_EQ(captured_end(service, "/fibonacci/_action/get_result").type, action + "_GetResult");
    EXPECT_EQ(captured_end(service, "/fibonacci/_action/cancel_goal").type,
              "action_msgs/srv/CancelGoal");
    EXPECT_EQ(captured_end(topic, "/fibonacci/_action/feedback").type, action + "_FeedbackMessage");
    EXPECT_EQ(captured_end(topic, "/fibonacci/_action/status").qos, Qos::latched());
  }
}

TEST(DdsBridge, NodesAreTheBridgeAndThoseWithParameters) {
  std::vector<std::string> nodes;
  std::set<Gid> gids;
  const auto all = captured_entities();
  for (const Entity& entity : all) {
    if (entity.kind == EntityKind::Node) nodes.push_back(entity.node());
    gids.insert(entity.gid);
  }
  EXPECT_EQ(nodes, (std::vector<std::string>{"/dds_bridge_6eb231ae", "/rclcpp_add_server"}));
  EXPECT_EQ(gids.size(), all.size());
}

TEST(DdsBridge, ServersAreAnnouncedAsABridgeAnnouncesThem) {
  const auto tokens = captured("token", "key");
  std::size_t compared = 0;
  for (Entity entity : captured_entities()) {
    // A bridge leaves out the default durability.
    if (entity.kind == EntityKind::Publisher && entity.qos.durability == Durability::Volatile)
      continue;
    entity.id = 7;
    const auto token = dds_bridge_token(entity);
    if (!token) continue;
    EXPECT_EQ(parse_dds_bridge_token(*token), std::vector<Entity>());
    const std::string start = "@/" + entity.session;
    ASSERT_TRUE(token->starts_with(start + "-7/"));
    EXPECT_EQ(std::ranges::count(tokens, start + token->substr(start.size() + 2)), 1) << *token;
    ++compared;
  }
  // An action, two latched topics and eight services.
  EXPECT_EQ(compared, 11U);
}

TEST(DdsBridge, ATopicWithNoHashIsHumblesOnlyWhereThatMatters) {
  EXPECT_EQ(only_entity("MP/t/sensor_msgs§msg§Range/:::").hash, no_type_hash);
  EXPECT_EQ(only_entity("MP/t/std_msgs§msg§String/:::").hash, unknown_type_hash);
  EXPECT_EQ(only_entity("MP/t/p§msg§T/::::typehash=RIHS01_0000;").hash, unknown_type_hash);
  EXPECT_EQ(only_entity("MP/t/p§msg§T/K::::a=b;typehash=RIHS01_a0;c=d;").hash, "RIHS01_a0");
}

TEST(DdsBridge, EmptyPoliciesHaveTheDefaultsOfDds) {
  EXPECT_EQ(only_entity("MP/t/T/:::").qos, Qos::keep_last(1));
  EXPECT_EQ(only_entity("MS/t/T/:::").qos.reliability, Reliability::BestEffort);
}

TEST(DdsBridge, MalformedTokensAreRefused) {
  for (const char* tail : {"MP/t/T", "MP/t/T/::", "MP/t/T/:x::", "MP/t/T/:::1", "SS/s", "XS/s/T",
                           "SS/**/T", "SS/a§§b/T", "SS/@§x§router/T", "SS/§a/T"}) {
    EXPECT_FALSE(parse_dds_bridge_token(token_start + tail)) << tail;
  }
}

RC_GTEST_PROP(DdsBridge, NoEditOfATokenGivesAWildKey, (char letter)) {
  std::string token = token_start + "MP/a§b/std_msgs§msg§String/:1:1:0,3";
  token[*rc::gen::inRange<std::size_t>(0, token.size())] = letter;
  for (const Entity& entity : parse_dds_bridge_token(token).value_or(std::vector<Entity>()))
    RC_ASSERT(ros2dds_format().data_key(entity).find_first_of("*$@") == std::string::npos);
}

TEST(DdsBridge, ARequestNamesItsClient) {
  const auto bytes = test::from_hex(captured("query", "attachment").at(0));
  const Attachment attachment = ros2dds_format().read_attachment(bytes).value();
  EXPECT_EQ(attachment.sequence, 1);
  EXPECT_EQ(to_hex(attachment.gid), "bec9af569c79a8260000000000000000");
  EXPECT_FALSE(rmw_zenoh_format().read_attachment(bytes));
}

}  // namespace
}  // namespace rozen::wire

#include "wire/key_format.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/strings.hpp"
#include "vectors.hpp"
#include "wire/qos.hpp"

namespace rozen::wire {
namespace {

using Json = nlohmann::ordered_json;

const KeyFormat& format = rmw_zenoh_format();
const std::string token_start = "@ros2_lv/0/ab/0/1/MP/%/%/n/%t/p::msg::dds_::T_/H/";

Qos qos_from(const Json& ros) {
  const auto duration = [&](const char* name) {
    return std::chrono::seconds(ros[name]["sec"].get<std::int64_t>()) +
           Duration(ros[name]["nsec"].get<std::int64_t>());
  };
  const auto policy = [&]<class T>(const char* name, T standard,
                                   const std::map<std::string, T>& others) {
    const auto found = others.find(ros[name]);
    return found == others.end() ? standard : found->second;
  };
  return {.history = policy("history", History::KeepLast, {{"keep_all", History::KeepAll}}),
          .depth = ros["depth"],
          .reliability = policy("reliability", Reliability::Reliable,
                                {{"best_effort", Reliability::BestEffort},
                                 {"best_available", Reliability::BestAvailable}}),
          .durability = policy("durability", Durability::Volatile,
                               {{"transient_local", Durability::TransientLocal},
                                {"best_available", Durability::BestAvailable}}),
          .deadline = duration("deadline"),
          .lifespan = duration("lifespan"),
          .liveliness = policy("liveliness", Liveliness::Automatic,
                               {{"manual_by_topic", Liveliness::ManualByTopic},
                                {"best_available", Liveliness::BestAvailable}}),
          .lease = duration("liveliness_lease_duration")};
}

TEST(Tokens, EachOfRosParsesAndIsWrittenAgainWithItsGid) {
  const std::vector<std::string> kinds{"node", "publisher", "subscription", "service", "client"};
  const auto records = test::records_of("liveliness.jsonl");
  ASSERT_EQ(records.size(), 51U);
  for (const Json& record : records) {
    const std::string token = record["token"];
    SCOPED_TRACE(token);
    const Entity entity = format.parse_token(token).value();
    EXPECT_EQ(format.format_token(entity), token);
    EXPECT_EQ(kinds.at(static_cast<std::size_t>(entity.kind)), record["kind"].get<std::string>());
    EXPECT_EQ(entity.domain, record["domain"]);
    EXPECT_EQ(entity.enclave, record["enclave"].get<std::string>());
    EXPECT_EQ(entity.node_namespace, record["namespace"].get<std::string>());
    EXPECT_EQ(entity.node_name, record["node"].get<std::string>());
    if (record.contains("gid")) {
      EXPECT_EQ(to_hex(entity.gid), record["gid"].get<std::string>());
    }
    if (entity.kind == EntityKind::Node) continue;
    EXPECT_EQ(entity.name, record["name"].get<std::string>());
    EXPECT_EQ(entity.type, record["type"].get<std::string>());
    EXPECT_EQ(entity.hash, record["type_hash"].get<std::string>());
    EXPECT_EQ(entity.qos, actual_qos(qos_from(record["qos_requested"]), Distro::Jazzy));
  }
}

TEST(Tokens, LyricalsKeepTheirBackends) {
  std::size_t joined = 0;
  for (const Json& record : test::records_of("lyrical_buffer.jsonl")) {
    const std::string token = record["key"];
    if (!token.starts_with("@ros2_lv")) continue;
    const Entity entity = format.parse_token(token).value();
    EXPECT_EQ(format.format_token(entity), token);
    joined += entity.backends.size();
  }
  EXPECT_GT(joined, 10U);
}

TEST(Tokens, BackendsAreSortedAndEscaped) {
  Entity entity = format.parse_token(token_start + "::,:,:,:,,/backends:bare").value();
  EXPECT_EQ(entity.backends, (std::vector<BufferBackend>{{"bare", ""}}));
  entity.backends = {{"z", "%3B;:/"}, {"cpu", ""}};
  const std::string token = format.format_token(entity);
  EXPECT_EQ(token, token_start + "::,:,:,:,,/backends:cpu:;z:%253B%3B%3A%2F");
  EXPECT_EQ(format.parse_token(token).value().backends.at(1), entity.backends[0]);
}

TEST(Tokens, MalformedOnesAreRefused) {
  for (const char* qos : {"", "::,:,:,:,", ":::,:,:,,", "7::,:,:,:,,", "::,x:,:,:,,",
                          "::,-1:,:,:,,", "::,:,:,:,,//x"}) {
    EXPECT_FALSE(format.parse_token(token_start + qos)) << qos;
  }
  EXPECT_FALSE(format.parse_token("@ros2_lv/0/ab/0/0/NN/%/%"));
  EXPECT_FALSE(format.parse_token("@ros2_lv/0/ab/0/1/MP/%/%/n/%t/**/H/::,:,:,:,,"));
  EXPECT_EQ(
      format.parse_token(token_start + "::,:18446744073709551615,0:,:,,").value().qos.deadline,
      forever);
}

RC_GTEST_PROP(Tokens, WhatParsesAfterAnyEditSurvivesARoundTrip, (char letter)) {
  std::string token = token_start + "2:1:,7:1,2:3,4:3,5,6/backends:cpu:";
  token[*rc::gen::inRange<std::size_t>(0, token.size())] = letter;
  const auto entity = format.parse_token(token);
  if (!entity) return;
  const std::string written = format.format_token(*entity);
  RC_ASSERT(format.format_token(format.parse_token(written).value()) == written);
}

TEST(Messages, KeysAndAttachmentsAreThoseOfRos) {
  const auto records = test::records_of("messages.jsonl");
  ASSERT_FALSE(records.empty());
  for (const Json& record : records) {
    const Entity publisher = format.parse_token(record["token"].get<std::string>()).value();
    EXPECT_EQ(format.data_key(publisher), record["key"].get<std::string>());
    const Json& fields = record["attachment_fields"];
    const Attachment attachment{fields["sequence_number"],
                                Time(Duration(fields["source_timestamp"].get<std::int64_t>())),
                                publisher.gid};
    AttachmentBuffer buffer;
    const Bytes bytes = format.write_attachment(attachment, buffer);
    EXPECT_EQ(to_hex(bytes), record["attachment"].get<std::string>());
    EXPECT_EQ(format.read_attachment(bytes), attachment);
    EXPECT_FALSE(format.read_attachment(bytes.first(bytes.size() - 1)));
  }
}

TEST(QosProfiles, AreWrittenAsRosWritesThem) {
  EXPECT_EQ(format_qos({}), "::,10:,:,:,,");
  EXPECT_EQ(format_qos(Qos::sensor_data()), "2::,5:,:,:,,");
  EXPECT_EQ(format_qos(Qos::system_default()), "::,:,:,:,,");
  EXPECT_EQ(format_qos(Qos::services_default()), "::,10:,:,:,,");
  EXPECT_EQ(format_qos(Qos::parameters()), "::,1000:,:,:,,");
  EXPECT_EQ(format_qos(Qos::parameter_events()), "::,1000:,:,:,,");
  EXPECT_EQ(format_qos(Qos::rosout()), ":1:,1000:,:10,0:,,");
  EXPECT_EQ(format_qos(Qos::clock()), "2::,1:,:,:,,");
  EXPECT_EQ(format_qos(Qos::action_status_default()), ":1:,1:,:,:,,");
  EXPECT_EQ(format_qos(Qos::best_available()), "4:4:,10:,854775806:,:5,,854775806");
  EXPECT_EQ(format_qos(actual_qos(Qos::keep_all(), Distro::Jazzy)), "::2,:,:,:,,");
  EXPECT_EQ(format_qos(actual_qos(Qos::best_available(), Distro::Humble)),
            "2::,10:,854775806:,:,,854775806");
}

TEST(QosProfiles, AShortfallIsWhatThePublisherDoesNotOffer) {
  using std::chrono::seconds;
  EXPECT_EQ(qos_shortfall(Qos::latched(), Qos::sensor_data()), "");
  EXPECT_EQ(qos_shortfall(Qos::sensor_data(), Qos::best_available()), "");
  EXPECT_EQ(qos_shortfall({.deadline = seconds(1)}, {.deadline = seconds(1)}), "");
  EXPECT_TRUE(qos_shortfall({}, Qos::latched()).starts_with("durability"));
  EXPECT_TRUE(
      qos_shortfall({}, {.liveliness = Liveliness::ManualByTopic}).starts_with("liveliness ("));
  EXPECT_TRUE(
      qos_shortfall({.lease = seconds(2)}, {.lease = seconds(1)}).starts_with("liveliness lease"));
}

TEST(KeyFormat, ReadsADataKeyBack) {
  const std::string key = "7/arm/image/sensor_msgs::msg::dds_::Image_/RIHS01_ab";
  DataKey expected{"7/arm/image", 7, "/arm/image", "sensor_msgs/msg/Image", "RIHS01_ab"};
  EXPECT_EQ(format.parse_data_key(key), expected);
  EXPECT_EQ(format.parse_data_key(key + "/_buf_cpu"), expected);
  expected.copy_of = key;
  EXPECT_EQ(format.parse_data_key(key + "/_buf/00ff"), expected);
}

TEST(KeyFormat, ReadsATypeTagInAnyKey) {
  EXPECT_EQ(format.parse_data_key("robot/0/t/p::action::dds_::T_FeedbackMessage_"),
            (DataKey{.path = "robot/0/t", .type = "p/action/T_FeedbackMessage"}));
  EXPECT_EQ(format.parse_data_key("p::msg::dds_::T_"),
            (DataKey{.path = "p::msg::dds_::T_", .type = "p/msg/T"}));
  for (const char* key : {"", "demo/test", "0/t/p::msg::T/RIHS01_ab", "0/t/_buf/00ff"})
    EXPECT_EQ(format.parse_data_key(key), std::nullopt) << key;
}

}  // namespace
}  // namespace rozen::wire

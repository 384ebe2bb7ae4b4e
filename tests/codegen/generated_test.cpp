// That this file compiles, with warnings as errors, is half of the test.

#include <gtest/gtest.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <type_traits>

#define DEBUG 1
#define ERROR (-1)
#define linux 1
#define unix 1
#define major(device) (device)

#include <robot/old/awkward/msg/values.hpp>
#include <rozen/awkward/action/goal.hpp>
#include <rozen/awkward/msg/letters.hpp>
#include <rozen/awkward/msg/names.hpp>
#include <rozen/awkward/msg/values.hpp>
#include <rozen/awkward/srv/request.hpp>
#include <rozen/geometry_msgs/msg/pose_with_covariance.hpp>
#include <rozen/sensor_msgs/msg/range.hpp>
#include <rozen/std_msgs/msg/empty.hpp>

#include "rozen/codec.hpp"
#include "rozen/error.hpp"
#include "rozen/registry.hpp"

namespace rozen {
namespace {

using awkward::msg::Names;
using awkward::msg::Values;

template <class T>
concept HasView = requires { typename T::View; };

template <class To, class From>
To through_cdr(const From& message) {
  return decode<To>(Payload(encode(message)));
}

TEST(Generated, MacrosSurviveAndConstantsStayInReach) {
  EXPECT_EQ(DEBUG + ERROR + EOF, -1);
  EXPECT_EQ((std::array{Names::NULL_, Names::EOF_, Names::ERROR_, Names::DEBUG_, Names::Names_}),
            (std::array<std::int8_t, 5>{1, 2, 3, 4, 6}));
#undef EINTR
  EXPECT_EQ(Names::EINTR, 5);
}

TEST(Generated, OnlyIllegalFieldNamesChange) {
  const Names names;
  EXPECT_EQ((std::array{names.class_2, names.class_, names.errno_, names.linux_, names.unix_,
                        names.major, names.and_, names.View_, names.std, names.rozen}),
            (std::array<std::int8_t, 10>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}));
  EXPECT_EQ(type_of<Names>()->fields[0].name, "class");
}

TEST(Generated, ConstantsHaveTheirValues) {
  EXPECT_EQ(Values::LOWEST, INT64_MIN);
  EXPECT_EQ(Values::HIGHEST, UINT64_MAX);
  EXPECT_EQ(Values::LOWEST_32, INT32_MIN);
  EXPECT_EQ(Values::HIGHEST_32, UINT32_MAX);
  EXPECT_EQ(Values::ENDLESS, -INFINITY);
  EXPECT_EQ(Values::TINY, 0);
  EXPECT_EQ(Values::TENTH, 0.1F);
  EXPECT_EQ(Values::TEXT, "\"?\?/ \\ #é1\n");
  EXPECT_TRUE(Values::WIDE == u"é1ハ😀");
}

TEST(Generated, FieldsHaveTheirDefaults) {
  const Values values;
  EXPECT_TRUE(std::isnan(values.not_a_number));
  EXPECT_EQ(values.extremes, (std::array<std::int64_t, 2>{INT64_MIN, INT64_MAX}));
  EXPECT_EQ(values.two, (std::vector<std::string>{"a", "b"}));
  EXPECT_EQ(values.fixed_two[1], "b");
  EXPECT_EQ(values.three, std::vector<std::uint8_t>{3});
  EXPECT_EQ(values.flags, (std::vector{true, false}));
  EXPECT_EQ(awkward::msg::Letters{}, (awkward::msg::Letters{'a', u'é'}));
}

TEST(Generated, BoundsReachTheCodec) {
  EXPECT_THROW(encode(Values{.flags = {true, true, true}}), Error);
  EXPECT_THROW(encode(Values{.short_ = "abc"}), Error);
  const Values values{.not_a_number = 1, .short_ = "ab"};
  EXPECT_EQ(through_cdr<Values>(values), values);
  EXPECT_NE(values, (Values{.not_a_number = 1}));
}

TEST(Generated, AViewIsTheSameMessage) {
  static_assert(std::is_same_v<decltype(Names::View::view), awkward::msg::View::View_>);
  static_assert(std::is_same_v<decltype(awkward::msg::View::View_::data), SharedArray<float>>);
  static_assert(!HasView<sensor_msgs::msg::Range>);
  EXPECT_EQ(encode(Names::View{}), encode(Names{}));
  EXPECT_EQ(through_cdr<Names::View>(Names{.view = {{7}}}).view.data,
            SharedArray(std::vector{7.0F}));
  EXPECT_EQ(type_of<Names::View>()->hash, Message<Names>::hash);
}

TEST(Generated, ServicesAndActionsNameTheirParts) {
  using Service = awkward::srv::Request;
  using Action = awkward::action::Goal;
  EXPECT_EQ(Message<Service::Request_>::name, "awkward/srv/Request_Request");
  EXPECT_EQ(Message<Service::Response>::name, "awkward/srv/Request_Response");
  EXPECT_EQ(Message<Service::Event>::name, "awkward/srv/Request_Event");
  EXPECT_EQ(Message<Action::Goal_>::name, "awkward/action/Goal_Goal");
  EXPECT_EQ(Message<Action::Feedback>::name, "awkward/action/Goal_Feedback");
  EXPECT_EQ(Message<Action::GetResult::Response>::name, "awkward/action/Goal_GetResult_Response");
}

template <class... T>
void expect_own_definitions() {
  for (const Codec* codec : {&codec_of<T>...}) EXPECT_EQ(codec->type()->hash, codec->hash);
}

TEST(Generated, CarriesADefinitionWithItsOwnHash) {
  expect_own_definitions<Values, awkward::msg::Letters, awkward::action::Goal,
                         std_msgs::msg::Empty>();
  EXPECT_EQ(std::get<std::string>(type_of<Values>()->constants[8].value), Values::TEXT);
}

TEST(Generated, KnowsWhichStructsAreTheirOwnWireFormat) {
  using Pose = geometry_msgs::msg::PoseWithCovariance;
  EXPECT_EQ(Message<Pose>::plain_width, 8);
  EXPECT_EQ(Message<Pose>::min_size, sizeof(Pose));
  EXPECT_EQ(Message<awkward::msg::Letters>::plain_width, 0);
  EXPECT_EQ(Message<std_msgs::msg::Empty>::plain_width, 0);
  EXPECT_EQ(Message<std_msgs::msg::Empty>::min_size, 1);
}

TEST(Generated, ANamespaceKeepsLayoutsApartAndSharesTheStandardOnes) {
  using Old = robot::old::awkward::msg::Values;
  using OldRange = decltype(Old::range);
  static_assert(std::is_same_v<decltype(Old::stamp), decltype(Values::stamp)>);
  EXPECT_EQ(Message<Old>::name, Message<Values>::name);
  EXPECT_NE(Message<Old>::hash, Message<Values>::hash);
  const Registry humble({.distro = Distro::Humble, .use_environment = false});
  EXPECT_EQ(Message<OldRange>::hash, humble.get("sensor_msgs/Range")->hash);
}

}  // namespace
}  // namespace rozen

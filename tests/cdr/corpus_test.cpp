// Other people's files, which are tested only where ROZEN_CORPUS says that they are.

#include <algorithm>
#include <set>

#include "cdr/fixtures.hpp"
#include "cdr/random_messages.hpp"
#include "corpus.hpp"
#include "rozen/convert.hpp"
#include "rozen/dynamic_message.hpp"

namespace rozen::test {
namespace {

using CodecCorpus = testing::TestWithParam<std::string>;

/// Expects every value to arrive under its path, unless it is listed as dropped.
void expect_converts(const TypePtr& from, const TypePtr& to, RandomMessages& random) {
  const Converter converter(from, to);
  const DynamicMessage before(from, random.sample(*from).payload);
  const DynamicMessage after(to, converter.convert(before.encode()));
  before.for_each([&](std::string_view path, const Field&, const Literal& value) {
    std::string pattern;
    for (const char letter : path) {
      if (!pattern.ends_with('[') || letter == ']') pattern += letter;
    }
    const bool dropped = std::ranges::any_of(converter.dropped(), [&](const std::string& gone) {
      return pattern == gone || pattern.starts_with(gone + ".") || pattern.starts_with(gone + "[");
    });
    if (dropped) {
      EXPECT_TRUE(fails(ErrorCode::BadValue, {}, [&] { after.get(path); })) << path;
    } else {
      EXPECT_TRUE(same_leaves({after.get(path)}, {value})) << path;
    }
  });
}

TEST_P(CodecCorpus, Nav2ConvertsBetweenHumbleAndJazzy) {
  const Registry humble(
      {.distro = Distro::Humble, .folders = {GetParam() + "/corpus/interfaces-humble"}});
  const Registry jazzy({.folders = {GetParam() + "/corpus/interfaces"}});
  const std::vector<std::string> in_jazzy = jazzy.names();
  // Its `missed_waypoints` were numbers and became messages.
  const std::string waypoints = "nav2_msgs/action/FollowWaypoints";
  const std::set<std::string> incompatible{
      waypoints, waypoints + "_Result", waypoints + "_GetResult", waypoints + "_GetResult_Response",
      waypoints + "_GetResult_Event"};
  RandomMessages random(1);
  int changed = 0;
  for (const std::string& name : humble.names()) {
    if (!name.starts_with("nav2_msgs/") || !std::ranges::binary_search(in_jazzy, name)) continue;
    SCOPED_TRACE(name);
    const TypePtr old = humble.get(name);
    const TypePtr newer = jazzy.get(name);
    if (old->hash != newer->hash) ++changed;
    for (const auto& way : {std::pair(old, newer), std::pair(newer, old)}) {
      if (incompatible.contains(name)) {
        EXPECT_TRUE(fails(ErrorCode::TypeMismatch, {"missed_waypoints' changes from"},
                          [&] { Converter(way.first, way.second); }));
      } else {
        expect_converts(way.first, way.second, random);
      }
    }
  }
  EXPECT_EQ(changed, 85);
}

TEST_P(CodecCorpus, EveryTypeSurvivesJsonAndYaml) {
  const Registry registry({.folders = {GetParam() + "/corpus/interfaces"}});
  const std::vector<std::string> names = registry.names();
  ASSERT_GT(names.size(), 1000U);
  RandomMessages random(1);
  for (const std::string& name : names) {
    const TextCodec codec(registry.get(name));
    const Buffer payload = random.sample(*codec.type()).payload;
    ASSERT_EQ(codec.encode(codec.to_json(payload)), payload) << name;
    ASSERT_EQ(codec.encode(codec.to_yaml(payload)), payload) << name;
    ASSERT_EQ(codec.encode(codec.to_json(codec.encode(""))), codec.encode("")) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, CodecCorpus, testing::ValuesIn(corpus_roots()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(CodecCorpus);

}  // namespace
}  // namespace rozen::test

#include <bit>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <random>

#include "errors.hpp"
#include "params/printing.hpp"
#include "support/unicode.hpp"

namespace rozen {
namespace {

using Strings = std::vector<std::string>;
using Bytes = std::vector<std::uint8_t>;
using Values = std::vector<Parameter>;
constexpr double infinity = std::numeric_limits<double>::infinity();

Values loaded(std::string_view yaml, std::string_view node = "/n") {
  return values_for(node, parse_parameter_file(yaml, "robot.yaml"));
}

TEST(ParameterText, IsTypedAsRclTypesIt) {
  const std::vector<std::pair<std::string, ParameterValue>> cases{
      {"y", true},
      {"Off", false},
      {"oN", "oN"},
      {"'true'", "true"},
      {"!!str 5", "5"},
      {"!!float 5", 5},
      {"0x1B", 27},
      {"010", 8},
      {"08", 8.0},
      {"0b1", "0b1"},
      {"1_000", "1_000"},
      {"-9223372036854775808", std::numeric_limits<std::int64_t>::min()},
      {"9223372036854775808", 9223372036854775808.0},
      {"1e3", 1000.0},
      {"1.", 1.0},
      {"1e999", "1e999"},
      {"-.INF", -infinity},
      {"infinity", infinity},
      {"1,5", "1,5"},
      {"null", "null"},
      {"''", ""},
      {"[on, no]", std::vector{true, false}},
      {"[1, 0x2]", std::vector<std::int64_t>{1, 2}},
      {"!!python/tuple [1.0, 2e0]", std::vector{1.0, 2.0}},
      {"[a, '1']", Strings{"a", "1"}},
      {"!!binary AQL/", Bytes{1, 2, 255}},
      {"[!!binary AQ==, !!binary Ag==]", Bytes{1, 2}},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(parse_parameter_value(text), value) << text;
  EXPECT_TRUE(std::isnan(parse_parameter_value(".NaN").as<double>()));
}

TEST(ParameterText, RefusesWhatIsNoValue) {
  for (const char* text :
       {"", "[1, 2.0]", "[[1]]", "a: b", "[1", "*a", "1\n---\n2", "!!binary A", "!!binary '?'"}) {
    EXPECT_TRUE(fails(ErrorCode::BadValue, {"invalid value"}, [&] { parse_parameter_value(text); }))
        << text;
  }
}

TEST(ParameterText, WritesJson) {
  EXPECT_EQ(to_json({}), "null");
  EXPECT_EQ(to_json(std::vector{1.0, -infinity}), R"([1.0,"-Infinity"])");
  EXPECT_EQ(to_json(Bytes{0, 255}), "[0,255]");
  const std::string awkward = "\"\\\n\x1B\u2028\U0001F916";
  EXPECT_EQ(nlohmann::json::parse(to_json(awkward)), awkward);
}

TEST(ParameterFile, JoinsNestedKeys) {
  const auto overrides = parse_parameter_file(R"(robot1:
  camera:
    ros__parameters:
      exposure: {max: 0.5, auto: {on: yes}}
      rate: 30
  /arm:
    {}
)",
                                              "robot.yaml");
  EXPECT_EQ(values_for("/robot1/camera", overrides),
            (Values{{"exposure.auto.on", true}, {"exposure.max", 0.5}, {"rate", 30}}));
  EXPECT_EQ(overrides.back().origin, "robot.yaml:5");
  EXPECT_EQ(values_for("/camera", overrides), Values{});
}

TEST(ParameterFile, RanksNodeKeysByTheirFirstAppearance) {
  EXPECT_EQ(loaded("/n: {ros__parameters: {a: 1}}\n/**: {ros__parameters: {a: 2}}"),
            (Values{{"a", 2}}));
  EXPECT_EQ(loaded("/**: {ros__parameters: {a: 1, b: 1}}\nn: {ros__parameters: {a: 2}}\n---\n"
                   "/**: {ros__parameters: {a: 3, b: x}}"),
            (Values{{"a", 2}, {"b", "x"}}));
}

TEST(ParameterFile, ReadsTheSameHoweverItWasSaved) {
  const Values expected{{"a", "é"}, {"b", 1}};
  EXPECT_EQ(loaded("\uFEFF# note\r\nn:\r\n  ros__parameters:\r\n    a: é \r\n\r\n    b: 1"),
            expected);
  EXPECT_EQ(loaded("---\rn:\r  ros__parameters:\r    a: é\r    b: 1\r---\r"), expected);
  const std::u16string wide = u"\uFEFFn:\n  ros__parameters: {a: é, b: 1}\n";
  EXPECT_EQ(loaded({reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}), expected);
  EXPECT_EQ(loaded("# all commented out\n"), Values{});
}

TEST(ParameterFile, NamesTheLineOfAMistake) {
  const std::string head = "n:\n  ros__parameters:\n";
  const std::vector<std::pair<std::string, Strings>> cases{
      {head + "    a: 1\n    b: [1,\n      2.5]", {"robot.yaml:5", "2.5", "one type"}},
      {head + "    a:\n    b: 1", {"robot.yaml:3", "missing"}},
      {head + "    a: &x 1\n    b: *x", {"robot.yaml:4", "alias"}},
      {head + "\ta: 1", {"robot.yaml:3", "tabs"}},
      {head + "    a: 'open\n", {"robot.yaml:4", "line 3"}},
      {head + "    a: caf\xE9\n    b: 1\n", {"robot.yaml:3", "UTF-8"}},
      {head + "    a: [{b: 1}]", {"robot.yaml:3", "flat list"}},
      {head + "    a:\u00A01", {"robot.yaml:3", "no-break space"}},
      {head + "  a: 1", {"robot.yaml:2", "indented"}},
      {"n:\n  ros_parameters:\n    a: 1", {"robot.yaml:3", "n/ros_parameters/a", "outside"}},
      {"ros__parameters:\n  a: 1", {"robot.yaml:1", "node's name"}},
      {"my-node:\n  ros__parameters: {a: 1}", {"robot.yaml:2", "my-node"}},
      {"- a", {"robot.yaml:1", "outside"}},
  };
  for (const auto& [yaml, parts] : cases) {
    EXPECT_TRUE(fails(ErrorCode::BadValue, parts, [&text = yaml] { loaded(text); })) << yaml;
  }
  for (const std::string path : {"/no/such.yaml", ROZEN_VECTORS}) {
    EXPECT_TRUE(
        fails(ErrorCode::BadValue, {path, "cannot be read"}, [&] { load_parameter_file(path); }));
  }
}

TEST(ParameterFile, HasLimits) {
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "{a: ";
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"128"}, [&] { loaded(deep); }));
  EXPECT_TRUE(
      fails(ErrorCode::LimitExceeded, {"128"}, [&] { loaded("n:\n  ros__parameters: " + deep); }));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"jazzy-hashes.tsv", "100 bytes"}, [] {
    load_parameter_file(ROZEN_VECTORS "/jazzy-hashes.tsv", {.bytes = 100});
  }));
  const std::string wordy = "n: {ros__parameters: {" + std::string(50, 'x') + ": {a: 1, b: 1}}}";
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"names"},
                    [&] { parse_parameter_file(wordy, "f", {.bytes = 100}); }));
}

TEST(ParameterDump, LoadsBackEqual) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const std::u32string letters = U"aYn01.e-+ :#,[]'\"\\\n\t\x7F\x85\u2028\uFEFF\uFFFFé\U0001F916";
  const auto text = [&] {
    std::string result;
    for (auto i = random() % 5; i > 0; --i) append_utf8(result, letters[random() % letters.size()]);
    return result;
  };
  const auto number = [&] {
    const auto value = std::bit_cast<double>(random() >> (random() % 2 * 12));
    return std::isnan(value) ? infinity : value;
  };
  for (int round = 0; round < 500; ++round) {
    Bytes bytes(random() % 7);
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random());
    const Values parameters{{"a", Strings{"on", "1.0", "", "nan", "~", text()}},
                            {"a.b", text()},
                            {"b" + text(), number()},
                            {"c", std::vector{1.0, 1e22, number()}},
                            {"d", static_cast<std::int64_t>(random())},
                            {"e", bytes},
                            {"no", std::vector{false, true}}};
    const std::string dump = dump_parameters("/a/n", parameters);
    ASSERT_EQ(loaded(dump, "/a/n"), parameters) << dump;
  }
}

TEST(ParameterDump, HandlesWhatIsEmpty) {
  EXPECT_EQ(loaded(dump_parameters("/n", Values{{"unset", {}}})), Values{});
  const ParameterValue empty = std::vector<double>{};
  EXPECT_EQ(
      loaded(dump_parameters("/n", Values{{"a", empty}})).at(0).value.adapted_to(empty.type()),
      empty);
}

}  // namespace
}  // namespace rozen

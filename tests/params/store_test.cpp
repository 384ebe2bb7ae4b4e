#include "params/store.hpp"

#include <atomic>
#include <cmath>
#include <future>
#include <limits>
#include <thread>

#include "errors.hpp"
#include "params/printing.hpp"

namespace rozen {
namespace {

using Strings = std::vector<std::string>;
using Values = std::vector<Parameter>;
using Refusal = std::optional<std::string>;
using enum ErrorCode;

std::shared_ptr<params::Store> store_with(std::string_view yaml, bool allow_undeclared = false) {
  return std::make_shared<params::Store>(
      "/n", overrides_for("/n", parse_parameter_file(yaml, "robot.yaml")), allow_undeclared);
}

Parameters with(const std::string& overrides = "") {
  return Parameters(store_with("n: {ros__parameters: {" + overrides + "}}"));
}

bool takes(const Parameters& parameters, const std::string& name, const ParameterValue& value) {
  return !fails(BadValue, {name}, [&] { parameters.set(name, value); });
}

TEST(Parameters, DeclareReturnsTheValueInEffect) {
  const Parameters parameters = with("gain: 0.75, serial: x, none: [], big: 70000");
  EXPECT_EQ(parameters.declare("gain", 0.5), 0.75);
  EXPECT_EQ(parameters.declare("wheels", 4), 4);
  EXPECT_EQ(parameters.declare("serial", "none", {.read_only = true}), "x");
  EXPECT_EQ(parameters.declare("none", std::vector{1.0}), std::vector<double>{});
  EXPECT_EQ(parameters.get<float>("gain"), 0.75F);
  EXPECT_TRUE(fails(BadValue, {"big", "70000"}, [&] { parameters.declare("big", short{1}); }));
  EXPECT_TRUE(fails(BadValue, {"gain", "double"}, [&] { parameters.get<bool>("gain"); }));
  EXPECT_TRUE(fails(BadValue, {"read-only"}, [&] { parameters.set("serial", "y"); }));
  EXPECT_TRUE(fails(InvalidArgument, {"read-only"}, [&] { parameters.undeclare("serial"); }));
  EXPECT_TRUE(fails(InvalidArgument, {"already"}, [&] { parameters.declare("gain", 0.5); }));
  EXPECT_TRUE(fails(InvalidArgument, {"gian", "'gain'?"}, [&] { parameters.get("gian"); }));
}

TEST(Parameters, ABadOverrideNamesItsSource) {
  const Parameters parameters = with("gain: 1,\n wheels: 11");
  EXPECT_TRUE(
      fails(BadValue, {"gain", "robot.yaml:1", "1.0"}, [&] { parameters.declare("gain", 0.5); }));
  EXPECT_TRUE(fails(BadValue, {"wheels", "robot.yaml:2", "0 to 10"},
                    [&] { parameters.declare("wheels", 4, {.integer_range = {{0, 10}}}); }));
  EXPECT_EQ(parameters.list().names, Strings{});
}

TEST(Parameters, ADescriptorMustMakeSense) {
  for (const ParameterDescriptor& descriptor :
       std::vector<ParameterDescriptor>{{.integer_range = {{0, 1}}},
                                        {.double_range = {{1, 0}}},
                                        {.double_range = {{0, NAN}}},
                                        {.double_range = {{-HUGE_VAL, 1, 0.5}}}}) {
    EXPECT_TRUE(fails(InvalidArgument, {"range"}, [&] { with().declare("a", 0.5, descriptor); }));
  }
  EXPECT_TRUE(fails(InvalidArgument, {"type"}, [] { with().declare("a", ParameterValue()); }));
}

TEST(Parameters, KeepToTheirRanges) {
  using Integers = std::numeric_limits<std::int64_t>;
  const Parameters parameters = with();
  parameters.declare("i", 1, {.integer_range = {{1, 8, 3}}});
  parameters.declare("wide", 0, {.integer_range = {{Integers::min(), Integers::max(), 4}}});
  parameters.declare("d", 0.0, {.double_range = {{-0.3, 0.75, 0.1}}});
  parameters.declare("open", 1.0, {.double_range = {{0, HUGE_VAL}}});
  parameters.declare("many", std::vector{0.5}, {.double_range = {{0, 1}}});
  for (const auto& [name, value] : Values{{"i", 4},
                                          {"i", 8},
                                          {"wide", Integers::max() - 3},
                                          {"d", 0.1 + 0.2},
                                          {"d", 0.75},
                                          {"open", HUGE_VAL},
                                          {"many", std::vector{0.0, 1.0}}}) {
    EXPECT_TRUE(takes(parameters, name, value)) << name << value;
  }
  for (const auto& [name, value] : Values{{"i", 5},
                                          {"i", 10},
                                          {"i", -2},
                                          {"i", 4.0},
                                          {"wide", 2},
                                          {"d", 0.25},
                                          {"d", 0.8},
                                          {"d", NAN},
                                          {"open", -1.0},
                                          {"open", -HUGE_VAL},
                                          {"open", NAN},
                                          {"many", std::vector{0.5, 2.0}}}) {
    EXPECT_FALSE(takes(parameters, name, value)) << name << value;
  }
}

TEST(Parameters, MayChangeTypeOrGoOnlyWithDynamicTyping) {
  const Parameters parameters = with();
  parameters.declare("any", 1, {.dynamic_typing = true});
  parameters.declare("fixed", {}, {.type = ParameterType::Double});
  EXPECT_TRUE(fails(BadValue, {"fixed", "not set"}, [&] { parameters.get<double>("fixed"); }));
  parameters.set("any", "text");
  EXPECT_EQ(parameters.describe("any").type, ParameterType::String);
  EXPECT_TRUE(takes(parameters, "fixed", 1.0));
  EXPECT_FALSE(takes(parameters, "fixed", {}));
  parameters.set("any", {});
  EXPECT_FALSE(parameters.has("any"));
}

TEST(Parameters, MayBeUndeclaredOrComeFromOverrides) {
  const auto store = store_with("/**: {ros__parameters: {a: 1}}", true);
  const Parameters parameters(store);
  store->declare_overrides();
  EXPECT_EQ(parameters.get("b"), ParameterValue());
  parameters.set("b", true);
  EXPECT_EQ(parameters.get_each({"a", "b"}), (std::vector<ParameterValue>{1, true}));
  EXPECT_TRUE(parameters.describe("a").dynamic_typing);
}

TEST(Parameters, AreListedByPrefixAndDepth) {
  const Parameters parameters = with();
  for (const char* name : {"a", "a.b", "a.c.d", "ab", "e.f"}) parameters.declare(name, 1);
  EXPECT_EQ(parameters.list().prefixes, (Strings{"a", "a.c", "e"}));
  EXPECT_EQ(parameters.list({}, 1).names, (Strings{"a", "ab"}));
  EXPECT_EQ(parameters.list({"a"}).names, (Strings{"a", "a.b", "a.c.d"}));
  EXPECT_EQ(parameters.list({"a", "e"}, 1).names, (Strings{"a", "a.b", "e.f"}));
}

TEST(Parameters, UnusedOverridesShowUnlessMeantForOthers) {
  const auto store = store_with(
      "/**: {ros__parameters: {theirs: 1, max_sped: 1, ki: 1}}\n"
      "n: {ros__parameters: {used: 1, stray: 1}}");
  for (const char* name : {"max_speed", "used", "kp"}) Parameters(store).declare(name, 0);
  const Strings unused = store->unused_overrides();
  ASSERT_EQ(unused.size(), 2);
  EXPECT_TRUE(mentions(unused[0], {"robot.yaml:1", "max_sped", "max_speed"}));
  EXPECT_TRUE(mentions(unused[1], {"robot.yaml:2", "stray"}));
}

TEST(ParameterCallbacks, ARefusalSetsNothing) {
  const Parameters parameters = with();
  parameters.declare("a", 1);
  parameters.declare("b", 1, {.integer_range = {{0, 5}}});
  Values heard;
  const Handle listener = parameters.on_change([&](const auto& event) { heard = event.changed; });
  Handle validator = parameters.validate([&](auto proposed) -> Refusal {
    if (proposed.back().value == 2) return "two is unlucky";
    if (proposed.back().value == 3) throw std::runtime_error("three is worse");
    if (proposed.back().value == 4) parameters.set("a", 0);
    return std::nullopt;
  });
  for (const auto& [b, reason] : std::map<int, std::string>{
           {2, "unlucky"}, {3, "worse"}, {4, "may not change"}, {6, "range"}}) {
    const Values both{{"a", 9}, {"b", b}};
    EXPECT_TRUE(fails(BadValue, {reason}, [&] { parameters.set_atomically(both); }));
  }
  EXPECT_TRUE(fails(BadValue, {"'c'", "unlucky"}, [&] { parameters.declare("c", 2); }));
  EXPECT_EQ(parameters.get("a"), 1);
  EXPECT_EQ(heard, Values{});
  validator.close();
  parameters.set_atomically({{"a", 9}, {"b", 2}});
  EXPECT_EQ(heard, (Values{{"a", 9}, {"b", 2}}));
}

TEST(ParameterCallbacks, AValidatorIsAskedAgainAfterAChangeBetween) {
  const Parameters parameters = with();
  parameters.declare("low", 0);
  parameters.declare("high", 10);
  bool first = true;
  const Handle ordered = parameters.validate([&](auto proposed) -> Refusal {
    if (proposed[0].name != "low") return std::nullopt;
    const int high = parameters.get<int>("high");
    if (std::exchange(first, false)) std::jthread([&] { parameters.set("high", 4); }).join();
    return proposed[0].value.template as<int>() > high ? Refusal("above high") : std::nullopt;
  });
  EXPECT_TRUE(fails(BadValue, {"above high"}, [&] { parameters.set("low", 6); }));
}

TEST(ParameterCallbacks, MayChangeParametersThrowAndCloseThemselves) {
  const Parameters parameters = with();
  parameters.declare("a", 0);
  Handle once;
  once = parameters.on_change([&](const auto&) {
    parameters.set("a", parameters.get<int>("a") + 1);
    once.close();
    throw std::runtime_error("on purpose");
  });
  std::vector<ParameterValue> heard;
  const Handle after =
      parameters.on_change([&](const auto& event) { heard.push_back(*event.find("a")); });
  parameters.set("a", 1);
  EXPECT_EQ(heard, (std::vector<ParameterValue>{1, 2}));
}

TEST(ParameterCallbacks, OneThatIsStuckBoundsChangesAndHoldsUpClose) {
  const Parameters parameters = with();
  parameters.declare("a", 0);
  std::promise<void> entered;
  std::promise<void> released;
  std::atomic<bool> ended = false;
  Handle stuck = parameters.on_change([&](const auto& event) {
    if (*event.find("a") != -1) return;
    entered.set_value();
    released.get_future().wait();
    ended = true;
  });
  const std::jthread setter([&] { parameters.set("a", -1); });
  entered.get_future().wait();
  EXPECT_TRUE(fails(LimitExceeded, {"1000"}, [&] {
    for (int i = 0; i <= 1000; ++i) parameters.set("a", i);
  }));
  released.set_value();
  stuck.close();
  EXPECT_TRUE(ended);
}

TEST(ParameterCallbacks, HearConcurrentChangesInOrder) {
  const Parameters parameters = with();
  parameters.declare("a", 0);
  int count = 0;
  ParameterValue last;
  const Handle listener = parameters.on_change([&](const auto& event) {
    ++count;
    last = *event.find("a");
  });
  const auto write = [&](int sign) {
    for (int i = 0; i < 400; ++i) parameters.set("a", sign * i);
  };
  std::jthread other(write, -1);
  write(1);
  other.join();
  EXPECT_EQ(count, 800);
  EXPECT_EQ(last, parameters.get("a"));
}

}  // namespace
}  // namespace rozen

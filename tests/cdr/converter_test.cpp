#include <algorithm>

#include "cdr/fixtures.hpp"
#include "cdr/random_messages.hpp"
#include "rozen/convert.hpp"
#include "rozen/text.hpp"

namespace rozen::test {
namespace {

using Paths = std::vector<std::string>;

std::string converted(const TypePtr& from, const TypePtr& to, std::string_view text) {
  return TextCodec(to).to_json(Converter(from, to).convert(TextCodec(from).encode(text)));
}

testing::AssertionResult refuses_change(const std::string& from, const std::string& to) {
  return fails(ErrorCode::TypeMismatch, {"field 'x' changes from " + from + " to " + to},
               [&] { Converter(defined(from + " x"), defined(to + " x")); });
}

TEST(Converter, TakesRangeBetweenHumbleAndJazzy) {
  const TypePtr humble =
      Registry({.distro = Distro::Humble, .use_environment = false}).get("sensor_msgs/Range");
  const TypePtr jazzy = standard("sensor_msgs/Range");
  EXPECT_TRUE(converted(humble, jazzy, "range: 2.5").ends_with(R"("range":2.5,"variance":0.0})"));
  EXPECT_TRUE(converted(jazzy, humble, "{range: 2.5, variance: 1}").ends_with(R"("range":2.5})"));
  EXPECT_EQ(Converter(jazzy, humble).dropped(), Paths{"variance"});
  EXPECT_EQ(Converter(humble, jazzy).dropped(), Paths{});
}

TEST(Converter, AddedFieldsTakeTheirDefaults) {
  const TypePtr to = defined("string name \"arm\"\nint8 kept\nInner[2] pair\nint16[] list [1, 2]",
                             {{"Inner", "float64 w 1"}});
  EXPECT_EQ(converted(defined("int8 kept"), to, "kept: 3"),
            R"({"name":"arm","kept":3,"pair":[{"w":1.0},{"w":1.0}],"list":[1,2]})");
}

TEST(Converter, ListsEachDroppedPath) {
  const std::string top = "Inner one\nInner[] many";
  const TypePtr from = defined("wstring gone\n" + top, {{"Inner", "string[] old\nint8 x"}});
  const TypePtr to = defined(top, {{"Inner", "int8 x"}});
  EXPECT_EQ(Converter(from, to).dropped(), (Paths{"gone", "one.old", "many[].old"}));
  EXPECT_EQ(
      converted(from, to, "{gone: a, one: {old: [b], x: 1}, many: [{x: 2}, {old: [c], x: 3}]}"),
      R"({"one":{"x":1},"many":[{"x":2},{"x":3}]})");
}

TEST(Converter, MatchesReorderedFieldsByName) {
  const TypePtr from = defined("Inner[] points", {{"Inner", "float64 x\nfloat64 y"}});
  const TypePtr to = defined("Inner[] points", {{"Inner", "float64 y\nfloat64 x"}});
  EXPECT_EQ(converted(from, to, "points: [{x: 1, y: 2}]"), R"({"points":[{"y":2.0,"x":1.0}]})");
}

TEST(Converter, WidensExactlyWhatLosesNothing) {
  const std::vector<std::pair<std::string, std::string>> widenings{
      {"bool", "bool"},
      {"byte", "byte uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64"},
      {"uint8", "byte uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64"},
      {"int8", "int8 int16 int32 int64 float32 float64"},
      {"int16", "int16 int32 int64 float32 float64"},
      {"uint16", "uint16 int32 uint32 int64 uint64 float32 float64"},
      {"int32", "int32 int64 float64"},
      {"uint32", "uint32 int64 uint64 float64"},
      {"int64", "int64"},
      {"uint64", "uint64"},
      {"float32", "float32 float64"},
      {"float64", "float64"},
      {"string", "string"},
      {"wstring", "wstring"}};
  RandomMessages random(1);
  for (const auto& [from, allowed] : widenings) {
    for (const auto& [to, unused] : widenings) {
      SCOPED_TRACE(from + " to " += to);
      if ((" " + allowed + " ").find(" " + to + " ") == std::string::npos) {
        EXPECT_TRUE(refuses_change(from, to));
        continue;
      }
      const TextCodec old(defined("bool b\n" + from + "[20] x"));
      const TextCodec target(defined("bool b\n" + to + "[20] x"));
      const Buffer payload = random.sample(*old.type()).payload;
      EXPECT_EQ(Converter(old.type(), target.type()).convert(payload),
                target.encode(old.to_json(payload)));
    }
  }
}

TEST(Converter, RefusesAChangeOfShapeOrBound) {
  EXPECT_TRUE(refuses_change("int8", "int8[1]"));
  EXPECT_TRUE(refuses_change("int8[3]", "int8[4]"));
  EXPECT_TRUE(refuses_change("int8[]", "int8[<=4]"));
  EXPECT_TRUE(refuses_change("int8[3]", "int8[]"));
  EXPECT_TRUE(refuses_change("string", "string<=4"));
}

TEST(Converter, NamesThePathOfWhatItRefuses) {
  EXPECT_TRUE(fails(ErrorCode::TypeMismatch, {"'many[].x' changes from int16 to int8"}, [] {
    Converter(defined("Inner[] many", {{"Inner", "int16 x"}}),
              defined("Inner[] many", {{"Inner", "int8 x"}}));
  }));
}

TEST(Converter, FollowsARenamedTypeOnlyIfItKeepsItsFields) {
  const TypePtr from = defined("Old at", {{"Old", "float32 x"}});
  EXPECT_EQ(converted(from, defined("New at", {{"New", "float64 x"}}), "at: {x: 1}"),
            R"({"at":{"x":1.0}})");
  EXPECT_TRUE(fails(ErrorCode::TypeMismatch, {"'at' changes from demo/Old to demo/New"},
                    [&] { Converter(from, defined("New at", {{"New", "float32 y"}})); }));
}

TEST(Converter, WritesOnlyZeroOrOneForABool) {
  const TypePtr type = defined("Inner[2] flags", {{"Inner", "bool on"}});
  EXPECT_EQ(Converter(type, type).convert(from_hex("00010000 0700")), from_hex("00010000 0100"));
}

TEST(Converter, ATypeThatDoublesSixtyTimesCompilesAtOnce) {
  const Converter converter(doubled(defined("int8 x\nint8 y"), 60, Arity::Sequence),
                            doubled(defined("int8 x"), 60, Arity::Sequence));
  EXPECT_EQ(converter.dropped().size(), Converter::most_dropped);
  const Buffer empty = from_hex("00010000 00000000 00000000");
  EXPECT_EQ(converter.convert(empty), empty);
}

TEST(Converter, RefusesToGrowAMessagePastTheLimit) {
  const Converter converter(defined("int8 x"), defined("int8 x\nint8[100] y"),
                            {.message_bytes = 50});
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"message_bytes"},
                    [&] { converter.convert(from_hex("00010000 01")); }));
}

/// `type` with fields added, and at times shuffled, at every level.
TypePtr extended(const Type& type, RandomMessages& random) {
  Type result{.name = type.name, .fields = type.fields};
  for (Field& field : result.fields) {
    if (field.nested) field.nested = extended(*field.nested, random);
  }
  const TypePtr donor = random.type(/*with_idl_kinds=*/true, 2);
  for (Field field : donor->fields) {
    field.name += "_added";
    const auto at = static_cast<std::ptrdiff_t>(random.below(result.fields.size() + 1));
    if (random.below(3) == 0) result.fields.insert(result.fields.begin() + at, field);
  }
  if (random.below(2) == 0) std::ranges::reverse(result.fields);
  return make_type(result);
}

TEST(Converter, RandomLayoutsConvertThereAndBack) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    RandomMessages random(seed);
    const TypePtr old = random.type(/*with_idl_kinds=*/true);
    const TypePtr newer = extended(*old, random);
    const Buffer payload = random.sample(*old).payload;
    const Buffer forward = Converter(old, newer).convert(payload);
    // Text is matched by name too, by other code.
    ASSERT_EQ(forward, TextCodec(newer).encode(TextCodec(old).to_json(payload)));

    const Converter back(newer, old);
    ASSERT_EQ(back.convert(forward), payload);
    ASSERT_EQ(back.convert(ByteSwapper::swapped(*newer, forward)), payload);
    ASSERT_EQ(back.convert(sliced(forward, {random.below(forward.size())})), payload);
    for (std::size_t size = 0; size < forward.size(); ++size) {
      ASSERT_TRUE(fails(ErrorCode::BadPayload, {},
                        [&] { back.convert(Buffer(forward.data(), forward.data() + size)); }));
    }
  }
}

}  // namespace
}  // namespace rozen::test

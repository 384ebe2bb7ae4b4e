#include <cmath>
#include <limits>

#include "types/fixtures.hpp"

namespace rozen {
namespace {

using Literals = std::vector<Literal>;
using namespace std::string_literals;

Literals default_of(const std::string& line) {
  return parse(line)->fields.at(0).default_value.value();
}

TEST(Msg, SavedAnyWayGivesOneHash) {
  const std::string clean =
      concatenated_definition(*parse("bool on true\nint32 N=3\nstring[] names\n"));
  for (const char* text : {
           "bool\ton\tTrue\nint32\tN\t=\t3\nstring[]\tnames",
           "\xEF\xBB\xBF"
           "bool on TRUE\r\nint32 N = 3\r\nstring[] names\r\n",
           "bool on 1\rint32 N=+3\rstring[] names\r",
           "# Größe ✓ \xE9\n\n  bool on true # it's \"on\" = 1\nint32 N=0x3#\n\nstring[] names  "
           "\n\n",
       }) {
    EXPECT_EQ(concatenated_definition(*parse(text)), clean) << text;
  }
}

TEST(Msg, ReadsValues) {
  EXPECT_EQ(default_of("int64 a -9223372036854775808"),
            Literals{std::numeric_limits<std::int64_t>::min()});
  EXPECT_EQ(default_of("uint8[4] a [0xFF, 0b11, 010, 1_0]"), (Literals{255UL, 3UL, 10UL, 10UL}));
  EXPECT_EQ(default_of("float64[] a [1, -.5, 1E3, -inf]"),
            (Literals{1.0, -0.5, 1000.0, -HUGE_VAL}));
  EXPECT_TRUE(std::isnan(std::get<double>(default_of("float32 a NaN").at(0))));
  EXPECT_EQ(default_of("float32 a 3.4028235e38"), Literals{3.4028235e38});
  EXPECT_EQ(default_of("int8[] a []"), Literals{});
  EXPECT_EQ(default_of("string a two words # no"), Literals{"two words"s});
  EXPECT_EQ(default_of(R"(string a "#f00 = \"red\"\n" # "no")"), Literals{"#f00 = \"red\"\n"s});
  EXPECT_EQ(default_of(R"(string[] a ["a, b", 'c\'', d, ""])"),
            (Literals{"a, b"s, "c'"s, "d"s, ""s}));
  EXPECT_EQ(default_of("wstring<=2 a 'ハロ'"), Literals{"ハロ"s});
}

TEST(Msg, CharIsUInt8AndByteIsNot) {
  EXPECT_EQ(parse("char[2] a")->hash, parse("uint8[2] a")->hash);
  EXPECT_NE(parse("byte[2] a")->hash, parse("uint8[2] a")->hash);
}

TEST(Msg, GivesCommentsToTheirOwners) {
  const TypePtr type =
      parse("# Top.\n# More.\n\n# Before.\nint8 a  # After.\n        # Under.\n## Next.\nint8 B=1");
  EXPECT_EQ(type->comment, "Top.\nMore.");
  EXPECT_EQ(type->fields[0].comment, "Before.\nAfter.\nUnder.");
  EXPECT_EQ(type->constants[0].comment, "Next.");
}

TEST(Msg, NamesTheLineAndTheCause) {
  const std::map<std::string, std::vector<std::string>> cases{
      {"int8 first", {"'first' is declared twice"}},
      {"int8 a 128", {"'a'", "'128'", "-128 to 127"}},
      {"uint64 A=-1", {"'A'", "0 to 18446744073709551615"}},
      {"uint64 a 18446744073709551616", {"does not fit uint64"}},
      {"int32 a 1.5", {"'1.5' does not fit int32"}},
      {"float32 a 1e39", {"does not fit float32"}},
      {"float64 a 1,5", {"'1,5'"}},
      {"bool a yes", {"true or false"}},
      {"int8[2] a [1]", {"1 elements", "takes 2"}},
      {"int8[<=1] a [1, 2]", {"at most 1"}},
      {"int8[] a 1", {"[a, b]"}},
      {"string<=2 a 'abc'", {"bound of 2"}},
      {"string a \"b\"c\"", {"backslash"}},
      {"string a caf\xE9", {"UTF-8"}},
      {"int8[0] a", {"above 0"}},
      {"int8[N] a", {"int8[N]"}},
      {"int8<=3 a", {"no string"}},
      {"int8[2] A=[1, 2]", {"one primitive value"}},
      {"int8", {"a type and a name"}},
      {"int8 2a", {"'2a' is not a name"}},
      {"int8 a;", {"'a;' is not a name"}},
      {"flaot32 a", {"'flaot32'", "float32"}},
      {"time stamp", {"builtin_interfaces/Time"}},
      {"Other a 1", {"nested type"}},
      {"other/Gone a", {"'a'", "other/msg/Gone"}},
      {"Header header", {"std_msgs/Header"}},
      {"T[] children", {"cycle: pkg/msg/T -> pkg/msg/T"}},
  };
  for (auto [line, parts] : cases) {
    parts.emplace_back("pkg/msg/T:3: ");
    const std::string text = "int8 first\n\n" + line;
    EXPECT_TRUE(fails(ErrorCode::BadDefinition, parts, [&] { parse(text); })) << line;
  }
}

TEST(Concatenated, ReadsWhatRecordersWrite) {
  const Registry registry = standard_registry();
  const std::string time = "MSG: builtin_interfaces/Time\nint32 sec\nuint32 nanosec\n";
  EXPECT_EQ(
      parse_concatenated("std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n" +
                                                rule + time + rule + time)
          ->hash,
      registry.get("std_msgs/Header")->hash);
  EXPECT_EQ(parse_concatenated("std_msgs/Empty", "")->hash, registry.get("std_msgs/Empty")->hash);
  const std::string service = "bool data\n---\nbool success\nstring message\n";
  const std::string event = "std_srvs/srv/SetBool_Event";
  EXPECT_EQ(parse_concatenated(event, service)->hash, registry.get(event)->hash);
  EXPECT_EQ(parse_concatenated(event, rule + "SRV: std_srvs/srv/SetBool\n" + service)->hash,
            registry.get(event)->hash);
}

TEST(Concatenated, NeverFillsAGapFromTheStandardTypes) {
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"std_msgs/msg/Header"},
                    [] { parse("std_msgs/Header header"); }));
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {":3: ", "heading"},
                    [] { parse("A a\n" + rule + "int8 b"); }));
}

TEST(Concatenated, NamesEachTypeOfACycle) {
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"pkg/msg/A -> pkg/msg/B -> pkg/msg/A"}, [] {
    parse("A a\n" + rule + "MSG: pkg/A\nB b\n" + rule + "MSG: pkg/B\nA[] a\n");
  }));
}

/// `levels` types, each of which nests the next in every one of `fields`.
std::string chain(int levels, const std::vector<std::string>& fields) {
  std::string text;
  for (int level = 1; level < levels; ++level) {
    const std::string name = "L" + std::to_string(level);
    for (const std::string& field : fields) text.append(name).append(field).push_back('\n');
    text.append(rule).append("MSG: pkg/").append(name).push_back('\n');
  }
  return text + "int8 last\n";
}

TEST(Limits, Nesting) {
  EXPECT_EQ(parse(chain(64, {"[] a", "[] b"}))->depth, 64);
  EXPECT_TRUE(
      fails(ErrorCode::LimitExceeded, {"64", "type_nesting"}, [] { parse(chain(65, {" a"})); }));
  EXPECT_TRUE(
      fails(ErrorCode::LimitExceeded, {"type_nesting"}, [] { parse(chain(9000, {" a"})); }));
  EXPECT_EQ(parse_concatenated("pkg/T", chain(65, {" a"}), {.type_nesting = 65})->depth, 65);
}

TEST(Limits, Sizes) {
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"definition_bytes"},
                    [] { parse(std::string((1 << 20) + 1, '#')); }));
  EXPECT_TRUE(fails(ErrorCode::LimitExceeded, {"'a'", "message_bytes"},
                    [] { parse("int64[4000000000] a"); }));
  EXPECT_TRUE(
      fails(ErrorCode::LimitExceeded, {"message_bytes"}, [] { parse(chain(64, {" a", " b"})); }));
}

TEST(Limits, HashingWork) {
  std::string root;
  std::string sections = rule + "MSG: pkg/Hub\n";
  for (int i = 0; i < 2000; ++i) sections += "int8 f" + std::to_string(i) + "\n";
  for (int i = 0; i < 2000; ++i) {
    root += "M" + std::to_string(i) + " m" + std::to_string(i) + "\n";
    sections += rule + "MSG: pkg/M" + std::to_string(i) + "\nHub hub\n";
  }
  EXPECT_TRUE(
      fails(ErrorCode::LimitExceeded, {"too many fields"}, [&] { parse(root + sections); }));
}

TEST(MakeType, RefusesWhatAHashCouldNotTellApart) {
  const auto nesting = [](const std::string& name, const std::string& text) {
    return Field{.name = name, .kind = Kind::Nested, .nested = parse(text)};
  };
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"two layouts of pkg/msg/T"}, [&] {
    make_type({.name = "pkg/Outer", .fields = {nesting("a", "int8 x"), nesting("b", "int16 x")}});
  }));
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"its own name"},
                    [&] { make_type({.name = "pkg/T", .fields = {nesting("a", "int8 x")}}); }));
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"'a'"}, [] {
    make_type({.name = "pkg/T", .fields = {{.name = "a", .kind = Kind::Nested}}});
  }));
  EXPECT_TRUE(fails(ErrorCode::BadDefinition, {"does not fit int8"},
                    [] { make_type({.name = "pkg/T", .constants = {{"A", Kind::Int8, 1.5}}}); }));
}

}  // namespace
}  // namespace rozen

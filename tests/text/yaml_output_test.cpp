#include "text/single_value.hpp"

// The expected text is what PyYAML writes under the settings of `ros2 topic echo`.

namespace rozen::test {
namespace {

std::string yaml_of(std::string_view text, std::size_t truncate_length = 0) {
  static const TextCodec codec(defined("string x"));
  const std::string yaml = codec.to_yaml(payload_of_string(text), {truncate_length});
  return yaml.substr(3, yaml.size() - 4);
}

std::string echoed(const TypePtr& type, std::string_view text, std::size_t truncate_length = 0) {
  const TextCodec codec(type);
  return codec.to_yaml(codec.encode(text), {truncate_length});
}

TEST(YamlOutput, NestsAsEchoDoes) {
  const TypePtr type =
      defined("Inner one\nInner[] many\nint8[] none\nEmpty nothing\nEmpty[1] nothings\nbyte on",
              {{"Inner", "bool[] flags\nstring text"}, {"Empty", ""}});
  EXPECT_EQ(
      echoed(type, R"({one: {flags: [true]}, many: [{flags: [false], text: "a\nb"}], on: 7})"),
      R"(one:
  flags:
  - true
  text: ''
many:
- flags:
  - false
  text: 'a

    b'
none: []
nothing: {}
nothings:
- {}
'on': 7
)");
  EXPECT_EQ(echoed(defined(""), ""), "{}\n");
}

TEST(YamlOutput, FloatsAlwaysHaveAPoint) {
  EXPECT_EQ(echoed(defined("float64[] x"), "x: [1, 1e-5, 1.5e16, NaN, inf, -inf]"),
            "x:\n- 1.0\n- 1.0e-05\n- 1.5e+16\n- .nan\n- .inf\n- -.inf\n");
}

TEST(YamlOutput, QuotesOnlyWhatWouldNotReadBack) {
  for (const char* text :
       {"map",    "a b",  "a:b",   "a#b",      "-a",    "?a",     ":a",
        "a, [b]", "it's", "y",     "1e3",      "1.0e3", "09",     "0x",
        "1:60",   "-.5",  "1.2.3", "2027-1-2", "nan",   "\u00E9", "\U0001F916"}) {
    EXPECT_EQ(yaml_of(text), text);
  }
  for (const std::string text : {"",
                                 " a",
                                 "a ",
                                 "a: b",
                                 "a:",
                                 "a #b",
                                 "- a",
                                 "-",
                                 "? a",
                                 "[a",
                                 "*a",
                                 "---a",
                                 "...",
                                 "~",
                                 "null",
                                 "No",
                                 "<<",
                                 "=",
                                 "0",
                                 "-1_000",
                                 "017",
                                 "0x1F",
                                 "0b1",
                                 "1:30",
                                 "1:30.5",
                                 "1.",
                                 ".5",
                                 "1.0e+3",
                                 "-.inf",
                                 ".NaN",
                                 "2027-01-02",
                                 "2027-1-2 3:04:05.6 +7",
                                 "2027-01-02T03:04:05Z"}) {
    EXPECT_EQ(yaml_of(text), "'" + text + "'");
  }
  EXPECT_EQ(yaml_of("'a'"), "'''a'''");
  EXPECT_EQ(yaml_of("a\n"), "'a\n\n  '");
  EXPECT_EQ(yaml_of("a \nb"), R"("a \nb")");
  EXPECT_EQ(yaml_of("\t\x1B\x7F\"\uFEFF\u00E9\U0001F916"),
            "\"\\t\\e\\x7F\\\"\\uFEFF\u00E9\\U0001F916\"");
}

TEST(YamlOutput, IsSafeOnATerminalWhereEchoIsNot) {
  EXPECT_EQ(yaml_of("a\u0085"), R"("a\N")");
  EXPECT_EQ(yaml_of("a\x9B"), "a\uFFFD");
}

TEST(YamlOutput, CutsLongStringsByCharacter) {
  EXPECT_EQ(yaml_of("\u00E9\u00E9\u00E9", 3), "\u00E9\u00E9\u00E9");
  EXPECT_EQ(yaml_of("\u00E9\u00E9\u00E9", 2), "\u00E9\u00E9...");
}

TEST(YamlOutput, CutsLongListsAndGoesOnAfterThem) {
  const TypePtr type = defined("Inner[] many\nint16[2] two", {{"Inner", "string text"}});
  EXPECT_EQ(echoed(type, "{many: [{text: abc}, {text: d}, {text: e}], two: [1, 2]}", 2),
            "many:\n- text: ab...\n- text: d\n- '...'\ntwo:\n- 1\n- 2\n");
}

}  // namespace
}  // namespace rozen::test

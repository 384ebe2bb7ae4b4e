#include <chrono>

#include "rozen/dynamic_message.hpp"
#include "text/single_value.hpp"

namespace rozen::test {
namespace {

/// The JSON of a field of `type` that is given `value`.
std::string read_as(const std::string& type, const std::string& value) {
  const TextCodec codec(defined(type + " x"));
  return json_of_x(codec, codec.encode("x: " + value));
}

testing::AssertionResult refuses_as(const std::string& type, const std::string& value,
                                    std::string_view words) {
  return fails(ErrorCode::BadValue, {std::string(words)}, [&] { read_as(type, value); });
}

testing::AssertionResult refuses_text(const char* type, std::string_view text,
                                      std::string_view words) {
  return fails(ErrorCode::BadValue, {std::string(words)},
               [&] { TextCodec(standard(type)).encode(text); });
}

TEST(Input, TakesEverySpellingOfAMessage) {
  const TextCodec codec(standard("std_msgs/String"));
  for (const char* text :
       {"data: hi", "{data: hi}", R"({"data":"hi"})", "{'data': \"hi\"}",
        "\t{\"data\"\n:\"h\\u0069\"}", "data: hi\n---\n", "---\ndata: >-\n  hi # "}) {
    EXPECT_EQ(codec.to_json(codec.encode(text)).substr(0, 11), R"({"data":"hi)") << text;
  }
  for (const char* text : {"", " \n", "{}", "# nothing", "null", "data:"})
    EXPECT_EQ(codec.encode(text), payload_of_string("")) << text;
}

TEST(Input, TakesThePartsOfJsonThatYamlLacks) {
  const TextCodec codec(standard("std_msgs/String"));
  EXPECT_EQ(codec.encode(R"({"data":"\ud83e\udd16\/"})"), payload_of_string("\U0001F916/"));
  EXPECT_EQ(codec.encode("{\"data\":\"\x7F\u0085\"}"), payload_of_string("\x7F\u0085"));
}

TEST(Input, KeepsTheSignOfZero) {
  const TextCodec codec(defined("float64 real\nuint8 whole\nstring text"));
  for (const char* text :
       {R"({"real":-0,"whole":-0,"text":-0})", "{real: -0, whole: -0, text: -0}"})
    EXPECT_EQ(codec.to_json(codec.encode(text)), R"({"real":-0.0,"whole":0,"text":"-0"})");
}

TEST(Input, AStringIsWhatWasWritten) {
  for (const std::string text : {"5", "1.10", "true", "0x10", "now"})
    EXPECT_EQ(read_as("string", text), '"' + text + '"');
  EXPECT_EQ(read_as("string", "'null'"), R"("null")");
  EXPECT_EQ(read_as("string", "!!str null"), R"("null")");
  EXPECT_TRUE(refuses_as("string", "null", "expected string, got null"));
  EXPECT_TRUE(refuses_as("string", "[a]", "expected string, got a list"));
}

TEST(Input, TakesEverySpellingOfANumber) {
  for (const char* text : {"16", "+16", "0x10", "020", "0o20", "0b10000", "1_6", "'016'", "16.0",
                           "1.6e1", "1600e-2", "0.0016E+4"}) {
    EXPECT_EQ(read_as("int32", text), "16") << text;
    EXPECT_EQ(read_as("float32", text), "16.0") << text;
  }
  EXPECT_EQ(read_as("int64", "-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(read_as("uint64", "18446744073709551615.0"), "18446744073709551615");
  EXPECT_EQ(read_as("uint8", "-0.0"), "0");
  EXPECT_EQ(read_as("float64", "100000000000000000000000"), "1e+23");
  EXPECT_EQ(read_as("float32", "3.4028235e38"), "3.4028234663852886e+38");
  EXPECT_EQ(read_as("float32[]", R"([.nan, "NaN", .Inf, "-Infinity"])"),
            R"(["NaN","NaN","Infinity","-Infinity"])");
  EXPECT_EQ(read_as("bool[]", "[true, False, yes, off, 1, 0]"),
            "[true,false,true,false,true,false]");
}

TEST(Input, TakesBytesAsEchoAndPyYamlWriteThem) {
  EXPECT_EQ(read_as("byte[]", R"([5, '5', a, "\0", "\xFF"])"), "[5,53,97,0,255]");
  EXPECT_EQ(read_as("uint8[]", "!!binary AAH/Ag=="), "[0,1,255,2]");
  EXPECT_EQ(read_as("byte", "!!binary Bw=="), "7");
  EXPECT_TRUE(refuses_as("uint8[2]", "!!binary AAH/", "exactly 2"));
  EXPECT_TRUE(refuses_as("uint8[]", "!!binary A?", "not base64"));
}

TEST(Input, NeverCutsANumber) {
  EXPECT_TRUE(refuses_as("uint8", "256", "field 'x': 256 is out of range for uint8 (0 to 255)"));
  for (const auto& [type, value] : {std::pair{"uint8", "-1"},
                                    {"int8", "128"},
                                    {"int8", "-129"},
                                    {"bool", "2"},
                                    {"int64", "9223372036854775808"},
                                    {"int64", "-9223372036854775809"},
                                    {"uint64", "18446744073709551616"},
                                    {"uint64", "1e20"},
                                    {"int32", ".inf"},
                                    {"int32", ".nan"},
                                    {"float32", "3.5e38"},
                                    {"float64", "1e999"},
                                    {"byte", "\u20AC"}}) {
    EXPECT_TRUE(refuses_as(type, value, "out of range")) << type << ' ' << value;
  }
  for (const char* value : {"1.5", "1e-1", "1.00000000000000000000001"})
    EXPECT_TRUE(refuses_as("int32", value, "not a whole number"));
  for (const char* value :
       {"", "null", "true", "five", "5 m", "--5", "+-5", "0x", "1e", "_", "[5]"}) {
    EXPECT_TRUE(refuses_as("int32", value, "expected int32")) << value;
    EXPECT_TRUE(refuses_as("float64", value, "expected float64")) << value;
  }
}

TEST(Input, KeepsLengthsAndBounds) {
  EXPECT_TRUE(refuses_as("int8[3]", "[1, 2]", "exactly 3 elements, got 2"));
  EXPECT_TRUE(refuses_as("int8[1]", "[1, 2]", "exactly 1 elements, got 2"));
  EXPECT_TRUE(refuses_as("int8[<=1]", "[1, 2]", "bound of 1"));
  EXPECT_TRUE(refuses_as("int8[]", "1", "expected a list"));
  EXPECT_TRUE(refuses_as("int8[]", "[1, '...']", "cut"));
  EXPECT_TRUE(refuses_as("string<=2[]", "[ab, a\u00E9]", "'x[1]': the string has 3 bytes"));
  EXPECT_EQ(read_as("wstring<=2", "a\u00E9"), "\"a\u00E9\"");
  EXPECT_TRUE(refuses_as("wstring<=2", "a\U0001F916", "bound of 2"));
}

TEST(Input, NamesWhatIsWrongAndWhere) {
  EXPECT_TRUE(refuses_text("nav_msgs/Path", "poses: [{}, {pose: {positon: {x: 1}}}]",
                           "field 'poses[1].pose.positon': geometry_msgs/msg/Pose has no such "
                           "field; did you mean 'position'?"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "{y:1}", "'y'? Put a space after the colon"));
  EXPECT_TRUE(refuses_text("std_msgs/Empty", "a: 1", "has no fields"));
  EXPECT_TRUE(refuses_text("std_msgs/String", "hello", "as in {data: ...}, got 'hello'"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "{x: 1, y: 2, x: 3}", "'x': it is given twice"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", R"({"x":1,"x":1})", "given twice"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "x: 1\ny: [", "line 3, column 1"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "x: 1\n---\nx: 2", "another starts at line 3"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "x: !cm 5", "unknown tag '!cm'"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", "{[x]: 1}", "expected a field's name"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", std::string_view("{}\0x", 4), "at byte 2"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Point", R"("\e[2J": 1)", R"('\x1b[2J')"));
}

TEST(Input, NowAndAutoAreOneMomentWithinTheCall) {
  const auto now = [] { return std::chrono::system_clock::now().time_since_epoch(); };
  const auto before = now();
  const auto path = DynamicMessage::from_text(
      standard("nav_msgs/Path"), "{header: auto, poses: [{header: {stamp: now, frame_id: now}}]}");
  const auto stamp = [&](const std::string& at) {
    return std::chrono::seconds(path.get<int>(at + ".stamp.sec")) +
           std::chrono::nanoseconds(path.get<int>(at + ".stamp.nanosec"));
  };
  EXPECT_LE(before, stamp("header"));
  EXPECT_LE(stamp("header"), now());
  EXPECT_EQ(stamp("header"), stamp("poses[0].header"));
  EXPECT_EQ(path.get<std::string>("poses[0].header.frame_id"), "now");
  EXPECT_TRUE(refuses_text("geometry_msgs/Twist", "linear: now", "got 'now'"));
}

TEST(Input, FollowsAliasesAndMerges) {
  const TextCodec codec(standard("geometry_msgs/Polygon"));
  EXPECT_EQ(codec.encode("points: [&a {x: 1, y: 2}, *a, {<<: [{z: 4, x: 5}, *a], z: 3}]"),
            codec.encode("points: [{x: 1, y: 2}, {x: 1, y: 2}, {x: 5, y: 2, z: 3}]"));
  EXPECT_TRUE(refuses_text("geometry_msgs/Polygon", "points: &a [*a]", "unknown alias 'a'"));
}

}  // namespace
}  // namespace rozen::test

#include "rozen/dynamic_message.hpp"

#include "cdr/fixtures.hpp"

namespace rozen::test {
namespace {

template <class Work>
testing::AssertionResult is_bad(std::string_view words, Work work) {
  return fails(ErrorCode::BadValue, {std::string(words)}, work);
}

TEST(DynamicMessage, IsBuiltByPath) {
  DynamicMessage path(standard("nav_msgs/Path"));
  path.set("header.frame_id", "map");
  path.resize("poses", 4);
  path.set("poses[3].pose.position.x", 2);
  path.set_text("poses[1].pose", "position: {y: 0.5}");
  path.set_text("header.stamp.sec", "0x10");
  EXPECT_EQ(path.size("poses"), 4U);
  EXPECT_EQ(path.get("poses[3].pose.position.x"), Literal(2.0));
  EXPECT_EQ(path.get<double>("poses[2].pose.orientation.w"), 1);
  EXPECT_EQ(path.field("poses[0].pose").nested->name, "geometry_msgs/msg/Pose");
  EXPECT_TRUE(path == DynamicMessage::from_text(path.type(), R"(
      header: {stamp: {sec: 16}, frame_id: map}
      poses: [{}, {pose: {position: {y: 0.5}}}, {}, {pose: {position: {x: 2}}}])"));

  path.resize("poses", 0);
  EXPECT_EQ(path.to_json(),
            R"({"header":{"stamp":{"sec":16,"nanosec":0},"frame_id":"map"},"poses":[]})");
  EXPECT_EQ(path.to_yaml({2}),
            "header:\n  stamp:\n    sec: 16\n    nanosec: 0\n  frame_id: ma...\nposes: []\n");
}

TEST(DynamicMessage, ListsOfNumbersAreReachedInPlace) {
  auto state = DynamicMessage::from_text(standard("sensor_msgs/JointState"), "position: [1, 2]");
  state.resize("position", 4);
  state.numbers<double>("position")[2] = 3;
  state.set("position[0]", -1.5F);
  state.set_text("position[1]", "7");
  const auto positions = std::as_const(state).numbers<double>("position");
  EXPECT_EQ(std::vector(positions.begin(), positions.end()), (std::vector<double>{-1.5, 7, 3, 0}));
  EXPECT_TRUE(
      is_bad("it is float64[], not a list of float32", [&] { state.numbers<float>("position"); }));
  EXPECT_TRUE(is_bad("not a list of uint8", [&] { state.numbers<std::uint8_t>("name"); }));

  const DynamicMessage flags(defined("bool[2] x\nbyte[1] y"), from_hex("00010000 0700 09"));
  EXPECT_EQ(flags.encode(), from_hex("00010000 0100 09"));
  EXPECT_EQ(flags.numbers<std::uint8_t>("y")[0], 9);
}

TEST(DynamicMessage, AValueThatDoesNotFitChangesNothing) {
  DynamicMessage message(
      defined("uint8 small\nint64 large\nfloat32 real\nbool flag\n"
              "string<=2 text\nint8[2] two\nstring[<=1] few"));
  const DynamicMessage before = message;
  EXPECT_TRUE(is_bad("field 'small': 256 is out of range", [&] { message.set("small", 256); }));
  EXPECT_TRUE(is_bad("out of range", [&] { message.set("two[1]", 128U); }));
  EXPECT_TRUE(is_bad("out of range", [&] { message.set("large", 0x1p63); }));
  EXPECT_TRUE(is_bad("out of range", [&] { message.set("real", 1e39); }));
  EXPECT_TRUE(is_bad("out of range", [&] { message.set("flag", 2); }));
  EXPECT_TRUE(is_bad("not a whole number", [&] { message.set("small", 0.5); }));
  EXPECT_TRUE(is_bad("expected uint8, got '1'", [&] { message.set("small", "1"); }));
  EXPECT_TRUE(is_bad("expected uint8, got true", [&] { message.set("small", true); }));
  EXPECT_TRUE(is_bad("expected string, got 1", [&] { message.set("text", 1); }));
  EXPECT_TRUE(is_bad("bound of 2", [&] { message.set("text", std::string("abc")); }));
  EXPECT_TRUE(is_bad("exactly 2", [&] { message.resize("two", 3); }));
  EXPECT_TRUE(is_bad("bound of 1", [&] { message.resize("few", 2); }));
  EXPECT_TRUE(is_bad("field 'two[1]'", [&] { message.set_text("two", "[1, 200]"); }));
  EXPECT_TRUE(message == before);
}

TEST(DynamicMessage, ReadingNeverCutsAValue) {
  const auto message = DynamicMessage::from_text(defined("int32 x\nfloat64 y"), "{x: 300, y: 0.5}");
  EXPECT_EQ(message.get<std::uint16_t>("x"), 300);
  EXPECT_TRUE(is_bad("out of range for uint8", [&] { message.get<std::uint8_t>("x"); }));
  EXPECT_TRUE(is_bad("not a whole number", [&] { message.get<int>("y"); }));
  EXPECT_TRUE(is_bad("expected string", [&] { message.get<std::string>("y"); }));
}

TEST(DynamicMessage, AWrongPathIsExplained) {
  const auto path = DynamicMessage::from_text(standard("nav_msgs/Path"), "poses: [{}]");
  for (const auto& wrong : {std::pair{"poses[0].pse", "did you mean 'pose'?"},
                            {"poses[1].pose", "field 'poses': no element 1 among its 1"},
                            {"poses.pose", "it is a list, not a message"},
                            {"header[0]", "it is a message, not a list"},
                            {"header.frame_id.x", "it is a string, not a message"},
                            {"header", "not one number or string"},
                            {"", "the whole is a message"}}) {
    EXPECT_TRUE(is_bad(wrong.second, [&] { path.get(wrong.first); })) << wrong.first;
  }
  for (const char* wrong :
       {"poses[", "poses[0", "poses[]", "poses[-1]", "poses[0]pose", "header.", ".header"})
    EXPECT_TRUE(is_bad("is not a path", [&] { path.get(wrong); })) << wrong;
  EXPECT_TRUE(is_bad("not a field", [&] { path.field(""); }));
}

TEST(DynamicMessage, VisitsWhatIsUnderAPath) {
  const auto message = DynamicMessage::from_text(
      defined("int8 first\nInner[] many", {{"Inner", "string text\nint8[] list"}}),
      "many: [{}, {list: [1, 2]}]");
  std::string visited;
  message.for_each(
      [&](std::string_view path, const Field& field, const Literal&) {
        visited.append(path).append(":").append(type_text(field)).append(" ");
      },
      "many[1]");
  EXPECT_EQ(visited, "many[1].text:string many[1].list[0]:int8[] many[1].list[1]:int8[] ");
}

TEST(DynamicMessage, CopiesAreIndependent) {
  const DynamicMessage original(defined("int8 x"));
  DynamicMessage copy(defined("int8 y"));
  EXPECT_FALSE(copy == original);
  copy = original;
  EXPECT_TRUE(copy == original);
  copy.set("x", 1);
  EXPECT_FALSE(copy == original);
  EXPECT_EQ(original.get<int>("x"), 0);
}

}  // namespace
}  // namespace rozen::test

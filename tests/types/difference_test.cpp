#include "rozen/type_difference.hpp"
#include "types/fixtures.hpp"

namespace rozen {
namespace {

using Lines = std::vector<std::string>;

Lines changes(const std::string& before, const std::string& after) {
  Lines lines;
  for (const Difference& one : differences(*parse(before), *parse(after))) {
    lines.push_back(std::string(to_string(one.change)) + " " + one.path + " " + one.before + ">" +
                    one.after);
  }
  return lines;
}

TEST(Difference, ListsEachKindOfChange) {
  EXPECT_EQ(changes("int8 a\nint8 gone\nstring b", "int16 a\nstring<=3 b\nbool[] fresh"),
            (Lines{"removed gone int8>", "retyped a int8>int16", "retyped b string>string<=3",
                   "added fresh >bool[]"}));
  EXPECT_EQ(changes("int8 a 1\nint8 B=1", "int8 a 2"), Lines{});
}

TEST(Difference, BlamesOnlyTheFieldThatMoved) {
  EXPECT_EQ(changes("int8 a\nint8 b\nint8 c", "int8 b\nint8 c\nint8 a"),
            Lines{"moved a int8>int8"});
  EXPECT_EQ(changes("int8 a\nint8 b\nint8 c", "int8 c\nint8 a\nint8 b"),
            Lines{"moved c int8>int8"});
}

TEST(Difference, FollowsANestedTypeOnce) {
  const std::string outer = "In[] first\nIn second\n" + rule + "MSG: pkg/In\nint8 x\n";
  EXPECT_EQ(changes(outer, outer + "int8 y"),
            (Lines{"added first[].y >int8", "repeated second pkg/In>pkg/In"}));
}

}  // namespace
}  // namespace rozen

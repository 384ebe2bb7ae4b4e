#include "wire/names.hpp"

#include <gtest/gtest.h>

#include "rozen/error.hpp"

namespace rozen::wire {
namespace {

TEST(Names, ExpandAsInRos) {
  EXPECT_EQ(expand_name("chatter", "/", "n"), "/chatter");
  EXPECT_EQ(expand_name("a/b", "/robot", "n"), "/robot/a/b");
  EXPECT_EQ(expand_name("/a", "/robot", "n"), "/a");
  EXPECT_EQ(expand_name("~", "/robot", "n"), "/robot/n");
  EXPECT_EQ(expand_name("~/a", "/", "n"), "/n/a");
  EXPECT_EQ(expand_name("{node}/a", "/robot", "n"), "/robot/n/a");
  EXPECT_EQ(expand_name("{ns}/x{namespace}", "/robot", "n"), "/robot/x/robot");
  EXPECT_EQ(expand_name(std::string(246, 'a'), "/", "n").size(), 247U);
}

TEST(Names, ThatRosRefusesAreRefused) {
  for (const char* name :
       {"", "/", "a/", "a//b", "1a", "a/1", "a b", "a*", "~a", "a/~", "{x}", "{node", "a}", "é"}) {
    EXPECT_THROW(expand_name(name, "/", "n"), Error) << name;
  }
  EXPECT_THROW(expand_name(std::string(247, 'a'), "/", "n"), Error);
  EXPECT_THROW(check_node_name("a/b"), Error);
  EXPECT_THROW(check_node_name(std::string(256, 'a')), Error);
  EXPECT_THROW(normalize_namespace("/a/"), Error);
}

TEST(Names, ANamespaceGetsItsSlash) {
  EXPECT_EQ(normalize_namespace(""), "/");
  EXPECT_EQ(normalize_namespace("a/b"), "/a/b");
}

}  // namespace
}  // namespace rozen::wire

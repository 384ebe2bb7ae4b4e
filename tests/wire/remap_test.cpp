#include "wire/remap.hpp"

#include "errors.hpp"

namespace rozen::wire {
namespace {

using Kind = NameKind;

std::vector<RemapRule> rules(const std::vector<std::string>& texts) {
  std::vector<RemapRule> parsed;
  parsed.reserve(texts.size());
  for (const std::string& text : texts) parsed.push_back(parse_remap_rule(text));
  return parsed;
}

std::string resolved(const std::vector<std::string>& texts, std::string_view name,
                     Kind kind = Kind::Topic) {
  return resolve_name(rules(texts), kind, name, "/ns", "cam");
}

TEST(Remap, ComparesWholeExpandedNames) {
  EXPECT_EQ(resolved({"/ns/a:=b"}, "a"), "/ns/b");
  EXPECT_EQ(resolved({"~/a:=/b"}, "cam/a"), "/b");
  EXPECT_EQ(resolved({"a:=~/b"}, "/ns/a"), "/ns/cam/b");
  EXPECT_EQ(resolved({"a:=b"}, "a/c"), "/ns/a/c");
  EXPECT_EQ(resolved({"a:=b"}, "/a"), "/a");
}

TEST(Remap, AppliesTheFirstMatchOnce) {
  EXPECT_EQ(resolved({"a:=b", "a:=c", "b:=d"}, "a"), "/ns/b");
}

TEST(Remap, KeepsToItsNodeAndKind) {
  const std::vector<std::string> texts{"other:a:=x", "cam:rosservice://a:=s", "rostopic://a:=t"};
  EXPECT_EQ(resolved(texts, "a"), "/ns/t");
  EXPECT_EQ(resolved(texts, "a", Kind::Action), "/ns/t");
  EXPECT_EQ(resolved(texts, "a", Kind::Service), "/ns/s");
  EXPECT_EQ(resolved({"rostopic:///ns/a:=t"}, "a", Kind::Service), "/ns/a");
}

TEST(Remap, RenamesANodeBeforeItMovesIt) {
  const auto [ns, name] = remap_node(
      rules({"old:__ns:=/wrong", "new:__ns:=/right", "x:__node:=y", "__name:=new", "__node:=late"}),
      "given", "old");
  EXPECT_EQ(ns, "/right");
  EXPECT_EQ(name, "new");
  EXPECT_EQ(remap_node({}, "given", "old").ns, "/given");
  EXPECT_EQ(remap_node(rules({"__ns:=/"}), "given", "old").ns, "/");
}

TEST(Remap, RefusesBadRules) {
  for (const char* text :
       {"a", "a:=", ":=b", "a:=1b", "a b:=c", "*:=b", "/**/a:=b", "a:=\\1", "__ns:=relative",
        "__node:=a/b", "__nss:=/a", "/ns/cam:a:=b", "http://a:=b", "a:=b:=c", "a/:=b"}) {
    EXPECT_TRUE(fails(ErrorCode::InvalidArgument, {}, [&] { parse_remap_rule(text); })) << text;
  }
}

TEST(NodePattern, HasWildcardsForOnePartAndForAny) {
  for (const char* pattern : {"/a/b/c", "a/b/c", "/**", "**", "/**/c", "/a/**/b/c", "/*/*/*",
                              "/a/*/c", "/**/b/**", "/a/b/c/**"}) {
    EXPECT_TRUE(matches_node(pattern, "/a/b/c")) << pattern;
  }
  for (const char* pattern : {"c", "/*", "/*/c", "/a/b", "/a/b/c/*", "/**/b", "/a/b/cc"}) {
    EXPECT_FALSE(matches_node(pattern, "/a/b/c")) << pattern;
  }
}

}  // namespace
}  // namespace rozen::wire

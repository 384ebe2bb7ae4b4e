// Other people's files, which are tested only where ROZEN_CORPUS says that they are.

#include "corpus.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <map>
#include <set>

#include "rozen/parameter_text.hpp"

namespace rozen {
namespace {

/// A value's type and every bit of it.
struct Spelling {
  std::string operator()(bool truth) const { return truth ? "b1;" : "b0;"; }
  std::string operator()(std::int64_t integer) const { return "i" + std::to_string(integer) + ";"; }
  std::string operator()(double number) const {
    return "d" + std::to_string(std::bit_cast<std::uint64_t>(number)) + ";";
  }
  std::string operator()(const std::string& text) const { return "s" + text + ";"; }
  template <class Element>
  std::string operator()(const std::vector<Element>& elements) const {
    std::string text = "[";
    for (const auto& element : elements) text += (*this)(element);
    return text;
  }
  std::string operator()(const auto& /*never_from_rcl*/) const { return "?"; }
};

/// The number of parameters, and the FNV-1a hash of their sorted lines.
using Digest = std::pair<std::size_t, std::uint64_t>;

Digest digest_of(const std::string& path) {
  std::set<std::string> lines;
  for (const auto& [node, name, value, origin] : load_parameter_file(path)) {
    lines.insert(std::string(node).append(" ").append(name).append(" ").append(
        std::visit(Spelling{}, value.variant())));
  }
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::string& line : lines) {
    for (const char byte : line + '\n')
      hash = (hash ^ static_cast<std::uint8_t>(byte)) * 0x100000001B3;
  }
  return {lines.size(), hash};
}

class Corpus : public testing::TestWithParam<std::string> {};

TEST_P(Corpus, ParameterFilesHaveTheValuesThatRclGives) {
  // Taken from what Jazzy's rcl_yaml_param_parser made of each file.
  const std::map<std::string, Digest> expected{
      {"clearpath_a200_control.yaml", {43, 0xC98ACBDFE9EF3FA8}},
      {"nav2_params_jazzy.yaml", {333, 0x20B33E8A1F521F31}},
      {"ros2_control_diffbot.yaml", {25, 0xC0E21D35C4D7437D}},
      {"ros2_control_wildcard_controllers.yaml", {18, 0x0D22EBAD41C4FAA9}},
      {"turtlebot4_slam_toolbox.yaml", {50, 0x588020609253CE67}},
  };
  std::map<std::string, Digest> found;
  for (const auto& file : std::filesystem::directory_iterator(GetParam() + "/corpus/params")) {
    if (file.path().extension() == ".yaml") found[file.path().filename()] = digest_of(file.path());
  }
  EXPECT_EQ(found, expected);
}

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::ValuesIn(corpus_roots()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Corpus);

}  // namespace
}  // namespace rozen

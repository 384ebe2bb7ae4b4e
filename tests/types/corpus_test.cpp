// Other people's files, which are tested only where ROZEN_CORPUS says that they are.

#include "corpus.hpp"
#include "types/fixtures.hpp"

namespace rozen {
namespace {

class Corpus : public testing::TestWithParam<std::string> {
 protected:
  static void expect_embedded_as_upstream(Distro distro) {
    const std::string folder = GetParam() + "/interfaces/" + std::string(to_string(distro));
    const Registry upstream({.distro = distro, .folders = {folder}});
    const Registry embedded = standard_registry(distro);
    ASSERT_EQ(embedded.names(), upstream.names());
    for (const std::string& name : upstream.interfaces()) {
      EXPECT_TRUE(upstream.definition(name)->path.starts_with(folder)) << name;
      EXPECT_EQ(concatenated_definition(*embedded.get(name)),
                concatenated_definition(*upstream.get(name)));
    }
  }
};

TEST_P(Corpus, HashesAreThoseOfRos) {
  const std::string folder = GetParam() + "/corpus/interfaces";
  const Registry registry({.folders = {folder}});
  EXPECT_EQ(expect_hashes(registry, folder + "/hashes.tsv").size(), 990);
  EXPECT_EQ(registry.names().size(), 990 + standard_registry().names().size());
}

TEST_P(Corpus, EmbeddedJazzyIsUpstreams) { expect_embedded_as_upstream(Distro::Jazzy); }

TEST_P(Corpus, EmbeddedHumbleIsUpstreams) { expect_embedded_as_upstream(Distro::Humble); }

INSTANTIATE_TEST_SUITE_P(, Corpus, testing::ValuesIn(corpus_roots()));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Corpus);

}  // namespace
}  // namespace rozen

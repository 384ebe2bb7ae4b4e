#include <gtest/gtest.h>

#include <fstream>

#include "rozen/registry.hpp"

namespace rozen {
namespace {

TEST(Standard, JazzyHashesAreThoseOfRos) {
  const Registry registry({.use_environment = false});
  std::ifstream file(ROZEN_VECTORS "/jazzy-hashes.tsv");
  std::vector<std::string> names;
  for (std::string name, hash; file >> name >> hash; names.push_back(name)) {
    const TypePtr type = registry.get(name);
    EXPECT_EQ(type->hash, hash) << name;
    EXPECT_EQ(parse_concatenated(name, concatenated_definition(*type))->hash, hash) << name;
  }
  EXPECT_EQ(registry.names(), names);
}

}  // namespace
}  // namespace rozen

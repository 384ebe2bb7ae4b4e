#include "codegen/generate.hpp"
#include "types/fixtures.hpp"

namespace rozen {
namespace {

using WriteFile = WithFiles;

TEST_F(WriteFile, CreatesAnEmptyFileOnce) {
  const codegen::File file{.path = "pkg/empty", .text = ""};
  EXPECT_TRUE(codegen::write_file(path(), file));
  EXPECT_TRUE(std::filesystem::exists(path(file.path)));
  EXPECT_FALSE(codegen::write_file(path(), file));
}

}  // namespace
}  // namespace rozen

#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

namespace rozen {

/// The folder that ROZEN_CORPUS names, or none: the parameters of tests over other people's files.
inline std::vector<std::string> corpus_roots() {
  const char* root = std::getenv("ROZEN_CORPUS");
  if (root == nullptr) return {};
  return {std::filesystem::canonical(root)};
}

}  // namespace rozen

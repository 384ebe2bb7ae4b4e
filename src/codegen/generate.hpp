#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/registry.hpp"

namespace rozen::codegen {

inline constexpr std::string_view default_namespace = "rozen";
inline constexpr std::string_view standard_go_path = "rozen/msgs";
inline constexpr std::array<std::string_view, 4> languages{"cpp", "python", "go", "rust"};

struct Options {
  std::string language = "cpp";
  /// In C++ it holds the packages, and names their folder: `a::b` gives `a/b/pkg/msg/t.hpp`. In Go
  /// it is the folder's import path. Empty is that of the library's own types.
  std::string name_space{};
};

struct File {
  std::string path;  ///< Relative.
  std::string text;
};

/// Code for those messages, services and actions, and for each type that they nest.
std::vector<File> generate(const Registry& registry, std::span<const std::string> interfaces,
                           const Options& options);

/// Leaves the file alone if it has that text already, so that nothing is rebuilt in vain. Returns
/// whether it wrote.
bool write_file(const std::string& folder, const File& file);

}  // namespace rozen::codegen

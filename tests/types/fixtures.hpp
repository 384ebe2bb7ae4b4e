#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "errors.hpp"
#include "rozen/log.hpp"
#include "rozen/registry.hpp"
#include "rozen/type_description.hpp"

namespace rozen {

inline const std::string rule = std::string(80, '=') + "\n";

inline TypePtr parse(std::string_view text) { return parse_concatenated("pkg/msg/T", text); }

inline Registry standard_registry(Distro distro = Distro::Jazzy) {
  return Registry({.distro = distro, .use_environment = false});
}

/// Checks a table of names and hashes, and that each type survives both portable forms. Returns the
/// names.
inline std::vector<std::string> expect_hashes(const Registry& registry, const std::string& table) {
  std::ifstream file(table);
  std::vector<std::string> names;
  for (std::string name, hash; file >> name >> hash; names.push_back(name)) {
    const TypePtr type = registry.get(name);
    EXPECT_EQ(type->hash, hash) << name;
    const std::string definition = concatenated_definition(*type);
    const TypePtr parsed = parse_concatenated(name, definition);
    EXPECT_EQ(parsed->hash, hash) << name;
    EXPECT_EQ(concatenated_definition(*parsed), definition);
    const TypePtr described = from_description(describe(*type));
    EXPECT_EQ(described->hash, hash) << name;
    EXPECT_TRUE(describe(*described) == describe(*type)) << name;
  }
  return names;
}

/// A scratch folder, an environment without ROS, and the warnings that are logged.
class WithFiles : public testing::Test {
 protected:
  WithFiles() {
    std::string pattern = std::filesystem::temp_directory_path() / "rozen_types_XXXXXX";
    root_ = mkdtemp(pattern.data());
    clear_environment();
    set_log_sink([this](LogLevel level, std::string_view, std::string_view text) {
      if (level == LogLevel::Warn) warnings.emplace_back(text);
    });
  }
  ~WithFiles() override {
    set_log_sink({});
    clear_environment();
    std::filesystem::remove_all(root_);
  }

  std::string path(const std::string& relative = "") const { return root_ / relative; }

  void write(const std::map<std::string, std::string>& files) const {
    for (const auto& [relative, text] : files) {
      std::filesystem::create_directories((root_ / relative).parent_path());
      std::ofstream(root_ / relative) << text;
    }
  }

  Registry registry_of(const std::vector<std::string>& folders,
                       Distro distro = Distro::Jazzy) const {
    RegistryOptions options{.distro = distro};
    for (const std::string& folder : folders) options.folders.push_back(path(folder));
    return Registry(options);
  }

  std::vector<std::string> warnings;

 private:
  static void clear_environment() {
    for (const char* name : {"ROS_DISTRO", "AMENT_PREFIX_PATH", "ROZEN_INTERFACE_PATH"})
      unsetenv(name);
  }

  std::filesystem::path root_;
};

}  // namespace rozen

#include "types/search_path.hpp"

#include <filesystem>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/installation.hpp"

namespace rozen {
namespace {

std::vector<std::string> paths_in(const char* variable) {
  const std::string value = environment(variable);
  std::vector<std::string> paths;
  for (const std::string_view path : split(value, ':')) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

}  // namespace

std::vector<Folder> search_path(const RegistryOptions& options) {
  std::vector<Folder> folders;
  for (const std::string& path : options.folders) {
    if (!is_folder(path)) {
      fail(ErrorCode::InvalidArgument, "cannot read interfaces from '{}': it is not a folder",
           path);
    }
    folders.emplace_back(path, true);
  }
  if (options.use_environment && folders.empty()) {
    for (const std::string& path : paths_in("ROZEN_INTERFACE_PATH")) {
      if (is_folder(path)) {
        folders.emplace_back(path, true);
      } else {
        warn("ROZEN_INTERFACE_PATH names '{}', which is not a folder", path);
      }
    }
    for (const std::string& path : paths_in("AMENT_PREFIX_PATH")) folders.emplace_back(path, false);
  }

  // An overlay is of the distro under it. That says more than ROS_DISTRO, which people also set to
  // choose rozen's distro.
  std::string sourced = environment("ROS_DISTRO");
  for (Folder& folder : folders) {
    folder.distro = distro_installed_in(folder.path());
    if (!folder.given() && !folder.distro.empty()) sourced = folder.distro;
  }
  for (Folder& folder : folders) {
    if (!folder.given() && folder.distro.empty()) folder.distro = sourced;
  }
  return folders;
}

}  // namespace rozen

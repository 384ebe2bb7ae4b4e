#include "types/installation.hpp"

#include <array>
#include <filesystem>

#include "support/report.hpp"
#include "types/manifest.hpp"
#include "types/standard.hpp"

namespace rozen {

// Every ROS installation has builtin_interfaces, whose minor version stays within a distro.
std::string distro_installed_in(const std::string& prefix) {
  constexpr std::array<std::string_view, all_distros.size()> versions{"1.2.", "2.0.", "2.3.",
                                                                      "2.4."};
  const std::string version = manifest_element(prefix + "/share/builtin_interfaces", "version");
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const std::string_view name = to_string(all_distros.at(i));
    if (version.empty() ? prefix.ends_with(formatted("/ros/{}", name))
                        : version.starts_with(versions.at(i))) {
      return std::string(name);
    }
  }
  return version.empty() ? "" : "another distro";
}

std::string distro_of_package(const std::string& package_path) {
  const std::filesystem::path share = std::filesystem::path(package_path).parent_path();
  if (share.filename() != "share") return "";
  const std::filesystem::path prefix = share.parent_path();
  std::string distro = distro_installed_in(prefix);
  // An isolated installation has one prefix for each package, side by side.
  if (distro.empty() && prefix.filename() == std::filesystem::path(package_path).filename()) {
    distro = distro_installed_in(prefix.parent_path() / "builtin_interfaces");
  }
  return distro;
}

bool may_read_for_humble(const std::string& path, const std::string& installed_distro) {
  if (installed_distro.empty() || installed_distro == to_string(Distro::Humble)) return true;
  warn("{} is not read for Humble, since it was installed with {}", path, installed_distro);
  return false;
}

}  // namespace rozen

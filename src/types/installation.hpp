#pragma once

#include <string>

// Tells which distro files were installed with. That may be one that rozen does not know, and is
// empty if nothing tells.

namespace rozen {

std::string distro_installed_in(const std::string& prefix);

/// For a package in the `share` folder of a prefix, merged or isolated.
std::string distro_of_package(const std::string& package_path);

/// Warns if not.
bool may_read_for_humble(const std::string& path, const std::string& installed_distro);

}  // namespace rozen

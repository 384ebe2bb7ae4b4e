#pragma once

#include <vector>

#include "rozen/registry.hpp"
#include "types/folder.hpp"

namespace rozen {

/// The folders that the options and the environment name, in order, each with its distro.
std::vector<Folder> search_path(const RegistryOptions& options);

}  // namespace rozen

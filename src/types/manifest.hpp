#pragma once

#include <string>
#include <string_view>

namespace rozen {

/// The text of an element of a package's package.xml; empty if either is missing.
std::string manifest_element(const std::string& package_path, std::string_view element);

}  // namespace rozen

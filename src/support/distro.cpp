#include "rozen/distro.hpp"

#include <array>

#include "support/report.hpp"

namespace rozen {
namespace {
constexpr std::array<std::string_view, 4> names{"humble", "jazzy", "kilted", "lyrical"};
}

std::string_view to_string(Distro distro) { return names.at(static_cast<std::size_t>(distro)); }

Distro parse_distro(std::string_view name) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<Distro>(i);
  }
  fail(ErrorCode::InvalidArgument, "unknown distro '{}': use humble, jazzy, kilted or lyrical",
       name);
}

}  // namespace rozen

#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/distro.hpp"
#include "rozen/type.hpp"

// The standard types that the library embeds, from interfaces/. Names must be canonical.

namespace rozen {

inline constexpr std::array all_distros{Distro::Humble, Distro::Jazzy, Distro::Kilted,
                                        Distro::Lyrical};

/// The name of each message, service and action that a distro has.
std::vector<std::string> standard_interfaces(Distro distro);

/// What the interface's file would say on that distro.
std::optional<std::string> standard_text(std::string_view interface, Distro distro);

/// Null if the distro has no such type. Parses it anew.
TypePtr standard_type(std::string_view name, Distro distro);

}  // namespace rozen

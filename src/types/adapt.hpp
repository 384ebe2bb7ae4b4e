#pragma once

#include "rozen/registry.hpp"

namespace rozen {

/// The type as the registry's distro has it: each standard type in it, of whichever distro, becomes
/// that distro's. One that the distro lacks stays.
TypePtr adapt_standard_types(const TypePtr& type, const Registry& registry);

/// Throws `BadDefinition` if Humble would lay the type out otherwise than rozen does.
void check_fit_for_humble(const Type& type);

/// The same for one field, which is declared at `place`.
void check_fit_for_humble(const Field& field, std::string_view place);

}  // namespace rozen

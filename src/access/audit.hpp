#pragma once

#include <vector>

#include "inspect/diagnosis.hpp"

namespace rozen::access {

/// What a Zenoh configuration would block without a word, or let past its own rules; also which of
/// `endpoints` nobody could have. Findings that block come first. Throws `InvalidArgument` for a
/// file that Zenoh refuses.
std::vector<inspect::Finding> audit(const std::string& path, std::uint32_t domain,
                                    const std::vector<Entity>& endpoints);

}  // namespace rozen::access

#pragma once

#include <map>

#include "tf/route.hpp"

namespace rozen::tf {

using Refusals = std::map<std::string, Refusal, std::less<>>;

/// The failure in words, with what was refused of the frames that it names.
LookupError explain(const Query& query, const Failure& failure, const Tree& tree,
                    const Refusals& refusals);

}  // namespace rozen::tf

#pragma once

#include "top_feed.hpp"

namespace rozen::cli::top {

/// Takes over the terminal until the user leaves.
void show(inspect::Inspector& inspector, const Settings& settings);

}  // namespace rozen::cli::top

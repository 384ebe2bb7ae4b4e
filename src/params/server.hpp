#pragma once

#include <vector>

#include "endpoint/host.hpp"
#include "rozen/parameters.hpp"

namespace rozen::params {

/// Opens the six services.
std::vector<Service> serve(endpoint::Host& host, const Parameters& parameters);

/// Publishes each later change on `/parameter_events`.
Handle publish_events(endpoint::Host& host, const Parameters& parameters);

}  // namespace rozen::params

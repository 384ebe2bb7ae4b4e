#pragma once

#include <string>

#include "inspect/diagnosis.hpp"
#include "inspect/log_follower.hpp"
#include "inspect/lookup.hpp"
#include "inspect/meter.hpp"
#include "rozen/parameters.hpp"

// One JSON object for each thing that tools report, so that all of them spell it alike.

namespace rozen::inspect {

struct FrameReport;

std::string to_json(const NodeDetails& node);
std::string to_json(const Ends& ends, NameKind kind);
std::string to_json(const Measurement& measurement);
std::string to_json(const LogEntry& entry);
std::string to_json(const Finding& finding);
std::string to_json(const FrameReport& report);
/// What is at its default is left out.
std::string to_json(const ParameterDescriptor& descriptor);

}  // namespace rozen::inspect

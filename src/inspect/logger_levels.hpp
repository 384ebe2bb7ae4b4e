#pragma once

#include <optional>
#include <string>

#include "inspect/inspector.hpp"

// The level of a logger in the process of another node, given by its full name. A logger without
// one follows its parent. These throw `NoServer` if the node does not offer its levels.

namespace rozen::inspect {

std::optional<LogLevel> logger_level(Inspector& inspector, const std::string& node,
                                     const std::string& logger);
/// Throws `Refused`, with the node's reason.
void set_logger_level(Inspector& inspector, const std::string& node, const std::string& logger,
                      std::optional<LogLevel> level);

}  // namespace rozen::inspect

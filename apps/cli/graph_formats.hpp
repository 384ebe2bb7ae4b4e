#pragma once

#include <string>

#include "inspect/topology.hpp"

// Each returns whole lines.

namespace rozen::cli {

std::string graph_as_text(const inspect::Topology& graph);
std::string graph_as_json(const inspect::Topology& graph);
std::string graph_as_dot(const inspect::Topology& graph);
std::string graph_as_mermaid(const inspect::Topology& graph);

std::string change_as_text(const inspect::Role& role, bool present);
std::string change_as_json(const inspect::Role& role, bool present);

}  // namespace rozen::cli

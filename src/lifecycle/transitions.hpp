#pragma once

#include <span>

#include "rozen/lifecycle.hpp"

namespace rozen::lifecycle {

struct Transition {
  std::uint8_t id;
  std::string_view label;
  LifecycleState start;
  LifecycleState goal;
};

/// Both in the order in which ROS lists them.
std::span<const LifecycleState> all_states();
std::span<const Transition> all_transitions();

/// The way on from a state in which a handler runs.
const Transition& outcome_of(LifecycleState state, TransitionResult result);

}  // namespace rozen::lifecycle

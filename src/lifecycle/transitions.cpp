#include "lifecycle/transitions.hpp"

#include <algorithm>
#include <array>

namespace rozen {
namespace {

using enum LifecycleState;

constexpr std::array states{Unknown,    Unconfigured, Inactive,       Active,
                            Finalized,  Configuring,  CleaningUp,     ShuttingDown,
                            Activating, Deactivating, ErrorProcessing};
constexpr std::array<std::string_view, states.size()> state_labels{
    "unknown",    "unconfigured", "inactive",   "active",       "finalized",      "configuring",
    "cleaningup", "shuttingdown", "activating", "deactivating", "errorprocessing"};

constexpr std::string_view success = "transition_success";
constexpr std::string_view failure = "transition_failure";
constexpr std::string_view error = "transition_error";

constexpr auto transitions = std::to_array<lifecycle::Transition>({
    {1, "configure", Unconfigured, Configuring},  {10, success, Configuring, Inactive},
    {11, failure, Configuring, Unconfigured},     {12, error, Configuring, ErrorProcessing},
    {2, "cleanup", Inactive, CleaningUp},         {20, success, CleaningUp, Unconfigured},
    {21, failure, CleaningUp, Inactive},          {22, error, CleaningUp, ErrorProcessing},
    {3, "activate", Inactive, Activating},        {30, success, Activating, Active},
    {31, failure, Activating, Inactive},          {32, error, Activating, ErrorProcessing},
    {4, "deactivate", Active, Deactivating},      {40, success, Deactivating, Inactive},
    {41, failure, Deactivating, Active},          {42, error, Deactivating, ErrorProcessing},
    {5, "shutdown", Unconfigured, ShuttingDown},  {6, "shutdown", Inactive, ShuttingDown},
    {7, "shutdown", Active, ShuttingDown},        {50, success, ShuttingDown, Finalized},
    {51, failure, ShuttingDown, Finalized},       {52, error, ShuttingDown, ErrorProcessing},
    {60, success, ErrorProcessing, Unconfigured}, {61, failure, ErrorProcessing, Finalized},
    {62, error, ErrorProcessing, Finalized},
});

}  // namespace

std::string_view to_string(LifecycleState state) {
  const auto* const found = std::ranges::find(states, state);
  return state_labels[found == states.end() ? 0 : found - states.begin()];
}

namespace lifecycle {

std::span<const LifecycleState> all_states() { return states; }
std::span<const Transition> all_transitions() { return transitions; }

const Transition& outcome_of(LifecycleState state, TransitionResult result) {
  return std::ranges::find(transitions, state, &Transition::start)[static_cast<int>(result)];
}

}  // namespace lifecycle
}  // namespace rozen

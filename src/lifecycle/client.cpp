#include "rozen/lifecycle.hpp"
#include "rozen/lifecycle_msgs/srv/change_state.hpp"
#include "rozen/lifecycle_msgs/srv/get_available_transitions.hpp"
#include "rozen/lifecycle_msgs/srv/get_state.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {

using namespace lifecycle_msgs::srv;

LifecycleClient::LifecycleClient(Node& node, std::string_view managed, ClientOptions options)
    : node_(node), managed_(node.resolve(managed)), options_(std::move(options)) {}

Payload LifecycleClient::call(std::string_view service, std::string_view type,
                              const Payload& request) const {
  const std::string name = formatted("{}/{}", managed_, service);
  // From the graph, so that it is the other node's distro that counts.
  const EndpointType served = node_.service_type(name, options_.discovery_timeout);
  if (served.name != type)
    fail(ErrorCode::TypeMismatch, "{} is a {}, not a {}", name, served.name, type);
  return node_.client(name, served, options_).call(request);
}

LifecycleLabel LifecycleClient::state() const {
  const auto [state] = decode<GetState::Response>(
      call("get_state", Message<GetState>::name, encode(GetState::Request())));
  return {state.id, state.label};
}

std::vector<LifecycleTransition> LifecycleClient::transitions_from(std::string_view service) const {
  using Get = GetAvailableTransitions;
  const auto response =
      decode<Get::Response>(call(service, Message<Get>::name, encode(Get::Request())));
  std::vector<LifecycleTransition> transitions;
  transitions.reserve(response.available_transitions.size());
  for (const auto& [transition, start, goal] : response.available_transitions)
    transitions.push_back(
        {{transition.id, transition.label}, {start.id, start.label}, {goal.id, goal.label}});
  return transitions;
}

std::vector<LifecycleTransition> LifecycleClient::transitions() const {
  return transitions_from("get_available_transitions");
}
std::vector<LifecycleTransition> LifecycleClient::all_transitions() const {
  return transitions_from("get_transition_graph");
}

bool LifecycleClient::change(std::string_view transition) const {
  std::vector<std::string> labels;
  for (const LifecycleTransition& available : transitions()) {
    const auto& [id, label] = available.transition;
    if (transition == label || parse_integer<std::uint8_t>(transition) == id) {
      const ChangeState::Request request{{id, label}};
      return decode<ChangeState::Response>(
                 call("change_state", Message<ChangeState>::name, encode(request)))
          .success;
    }
    labels.push_back(label);
  }
  fail(ErrorCode::InvalidArgument, "{} has no transition '{}' from its present state; it has {}",
       managed_, transition, labels.empty() ? "none" : join(labels, ", "));
}

}  // namespace rozen

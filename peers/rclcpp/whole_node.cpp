// The roles of whole_node_roles.hpp on rclcpp, and `gadget`, which has types unknown to rozen.

#include <example_interfaces/srv/add_two_ints.hpp>
#include <lifecycle_msgs/msg/transition_event.hpp>
#include <lifecycle_msgs/srv/change_state.hpp>
#include <lifecycle_msgs/srv/get_available_states.hpp>
#include <lifecycle_msgs/srv/get_available_transitions.hpp>
#include <lifecycle_msgs/srv/get_state.hpp>
#include <peer_msgs/msg/gadget.hpp>
#include <rcl_interfaces/msg/log.hpp>
#include <rclcpp_lifecycle/lifecycle_node.hpp>
#include <type_description_interfaces/srv/get_type_description.hpp>
#include <utility>

#include "action_roles.hpp"
#include "parameter_roles.hpp"

namespace {

struct Types {
  using AddTwoInts = example_interfaces::srv::AddTwoInts;
  using ChangeState = lifecycle_msgs::srv::ChangeState;
  using GetAvailableStates = lifecycle_msgs::srv::GetAvailableStates;
  using GetAvailableTransitions = lifecycle_msgs::srv::GetAvailableTransitions;
  using GetState = lifecycle_msgs::srv::GetState;
  using GetTypeDescription = type_description_interfaces::srv::GetTypeDescription;
  using Log = rcl_interfaces::msg::Log;
  using TransitionEvent = lifecycle_msgs::msg::TransitionEvent;
};

class WholeStack : public peers::RclcppStack {
 public:
  explicit WholeStack(const peers::Arguments& arguments)
      : RclcppStack(arguments), introspects_(arguments.find("introspect")) {}

  template <class S>
  auto serve(const std::string& name, auto handler) {
    return introspected(RclcppStack::serve<S>(name, handler));
  }

  template <class S>
  auto client(const std::string& name) {
    return introspected(RclcppStack::client<S>(name));
  }

  void warn(const std::string& text) { RCLCPP_WARN_STREAM(node()->get_logger(), text); }

 private:
  template <class Endpoint>
  Endpoint introspected(Endpoint endpoint) {
    if (introspects_) {
      endpoint->configure_introspection(node()->get_clock(), rclcpp::SystemDefaultsQoS(),
                                        RCL_SERVICE_INTROSPECTION_CONTENTS);
    }
    return endpoint;
  }

  bool introspects_;
};

void managed() {
  using Outcome = rclcpp_lifecycle::LifecycleNode::CallbackReturn;
  const auto node = std::make_shared<rclcpp_lifecycle::LifecycleNode>("managed");
  bool tried = false;
  node->register_on_activate([&](const auto&) {
    return std::exchange(tried, true) ? Outcome::SUCCESS : Outcome::FAILURE;
  });
  node->register_on_deactivate([](const auto&) { return Outcome::ERROR; });
  node->register_on_error([](const auto&) { return Outcome::SUCCESS; });
  peers::say("ready");
  rclcpp::spin(node->get_node_base_interface());
}

void gadget(WholeStack& stack) {
  auto publisher = stack.publisher<peer_msgs::msg::Gadget>("gadget", peers::Delivery::Latched);
  peer_msgs::msg::Gadget message;
  message.gears.resize(2);
  message.gears[1].teeth = 40;
  publisher.publish(message);
  peers::say("ready");
  stack.idle();
}

}  // namespace

int main(int argc, char** argv) {
  return peers::run_rclcpp_node(argc, argv, [](const peers::Arguments& arguments) {
    const std::string role = arguments.text("role");
    if (role == "managed") return managed();
    WholeStack stack(arguments);
    if (role == "gadget") return gadget(stack);
    if (role == "fibonacci_server") return peers::fibonacci_server(stack);
    if (role == "fibonacci_client") return peers::fibonacci_client(stack, arguments);
    if (role == "parameter_server") return peers::parameter_server(stack);
    if (role == "parameter_client") return peers::parameter_client(stack, arguments);
    peers::play_whole_node_role<Types>(stack, arguments);
  });
}

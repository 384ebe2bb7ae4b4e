#include "rozen/lifecycle.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "lifecycle/transitions.hpp"
#include "node/node_core.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/lifecycle_msgs/msg/transition_event.hpp"
#include "rozen/lifecycle_msgs/srv/change_state.hpp"
#include "rozen/lifecycle_msgs/srv/get_available_states.hpp"
#include "rozen/lifecycle_msgs/srv/get_available_transitions.hpp"
#include "rozen/lifecycle_msgs/srv/get_state.hpp"
#include "support/report.hpp"

namespace rozen {
namespace lifecycle {
namespace {

using namespace lifecycle_msgs::srv;
using lifecycle_msgs::msg::TransitionEvent;

lifecycle_msgs::msg::State message_of(LifecycleState state) {
  return {static_cast<std::uint8_t>(state), std::string(to_string(state))};
}

GetAvailableTransitions::Response transitions_from(std::optional<LifecycleState> start) {
  GetAvailableTransitions::Response response;
  for (const Transition& transition : all_transitions()) {
    if (start.value_or(transition.start) != transition.start) continue;
    response.available_transitions.push_back({{transition.id, std::string(transition.label)},
                                              message_of(transition.start),
                                              message_of(transition.goal)});
  }
  return response;
}

/// The services own it too, so that it lasts while a handler closes the handle.
class Machine {
 public:
  Machine(Node& node, std::weak_ptr<node::NodeCore> core, LifecycleHandlers handlers)
      : logger(node.logger()),
        node_(std::move(core)),
        clock_(node.clock()),
        handlers_(std::move(handlers)),
        events_(node.publisher<TransitionEvent>("~/transition_event")),
        event_layout_(node.type_of(events_.entity()).layout) {}

  /// A label counts if there is one, else the id. Nothing if the state has no such transition.
  std::optional<bool> change(std::string_view label, std::uint8_t id) {
    std::unique_lock lock(mutex_);
    const LifecycleState from = state;
    const auto asked = std::ranges::find_if(all_transitions(), [&](const Transition& transition) {
      return transition.start == from &&
             (label.empty() ? transition.id == id : transition.label == label);
    });
    if (from > LifecycleState::Finalized || asked == all_transitions().end()) return std::nullopt;
    take(*asked);
    lock.unlock();
    const TransitionResult result = run_handler(from);
    if (result == TransitionResult::Error) run_handler(from);
    if (result == TransitionResult::Success && asked->goal == LifecycleState::Configuring) {
      if (const auto node = node_.lock()) node->end_declarations();
    }
    return result == TransitionResult::Success;
  }

  void close() {
    *is_publishing = false;
    events_.close();
  }

  const Logger logger;
  std::atomic<LifecycleState> state{LifecycleState::Unconfigured};
  const std::shared_ptr<std::atomic<bool>> is_publishing =
      std::make_shared<std::atomic<bool>>(false);

 private:
  const LifecycleHandlers::Handler& handler() const {
    switch (state) {
      case LifecycleState::Configuring: return handlers_.on_configure;
      case LifecycleState::CleaningUp: return handlers_.on_cleanup;
      case LifecycleState::Activating: return handlers_.on_activate;
      case LifecycleState::Deactivating: return handlers_.on_deactivate;
      case LifecycleState::ShuttingDown: return handlers_.on_shutdown;
      default: return handlers_.on_error;
    }
  }

  TransitionResult run_handler(LifecycleState from) {
    TransitionResult result = TransitionResult::Error;
    try {
      result = handler() ? handler()(from) : TransitionResult::Success;
    } catch (...) {
      logger.error("the handler for ", to_string(state), " threw: ", describe_exception());
    }
    const std::lock_guard lock(mutex_);
    take(outcome_of(state, result));
    return result;
  }

  void take(const Transition& transition) {
    state = transition.goal;
    // It stays on while the node leaves the active state, so that a handler can send a last stop.
    if (state == LifecycleState::Activating || state <= LifecycleState::Finalized)
      *is_publishing = state == LifecycleState::Activating || state == LifecycleState::Active;
    try {
      events_.publish(event_for(transition));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::Closed) throw;
    }
  }

  Payload event_for(const Transition& transition) const {
    DynamicMessage event(event_layout_);
    const auto set = [&](const std::string& field, auto id, std::string_view label) {
      event.set(field + ".id", static_cast<std::uint8_t>(id));
      event.set(field + ".label", label);
    };
    set("start_state", transition.start, to_string(transition.start));
    set("goal_state", transition.goal, to_string(transition.goal));
    // Before Lyrical, ROS leaves the rest blank.
    if (event_layout_->fields.front().name == "stamp") {
      const auto stamp = to_stamp<std::pair<std::int32_t, std::uint32_t>>(clock_.now());
      event.set("stamp.sec", stamp.first);
      event.set("stamp.nanosec", stamp.second);
      set("transition", transition.id, transition.label);
    }
    return event.encode();
  }

  const std::weak_ptr<node::NodeCore> node_;
  const Clock clock_;
  const LifecycleHandlers handlers_;
  RawPublisher events_;
  const TypePtr event_layout_;
  std::mutex mutex_;
};

class LifecycleCore final : public endpoint::Closable {
 public:
  LifecycleCore(Node& node, std::shared_ptr<Machine> owned,
                const std::optional<CallbackGroup>& group)
      : machine(std::move(owned)) {
    // With a second thread, these are answered during a transition.
    const ServiceOptions reading{.group = node.callback_group()};
    const auto& shared = machine;
    services_.push_back(
        node.service<ChangeState>("~/change_state",
                                  [shared](const ChangeState::Request& request) {
                                    const auto& [id, label] = request.transition;
                                    const auto success = shared->change(label, id);
                                    if (!success)
                                      shared->logger.warn("there is no transition '", label, "' (",
                                                          id, ") from ", to_string(shared->state));
                                    return ChangeState::Response{success.value_or(false)};
                                  },
                                  {.group = group}));
    services_.push_back(node.service<GetState>(
        "~/get_state",
        [shared](const auto&) { return GetState::Response{message_of(shared->state)}; }, reading));
    services_.push_back(node.service<GetAvailableStates>(
        "~/get_available_states",
        [](const auto&) {
          GetAvailableStates::Response response;
          for (const LifecycleState state : all_states())
            response.available_states.push_back(message_of(state));
          return response;
        },
        reading));
    services_.push_back(node.service<GetAvailableTransitions>(
        "~/get_available_transitions",
        [shared](const auto&) { return transitions_from(shared->state); }, reading));
    services_.push_back(node.service<GetAvailableTransitions>(
        "~/get_transition_graph", [](const auto&) { return transitions_from(std::nullopt); },
        reading));
  }

  void close() noexcept override {
    is_closed = true;
    for (Service& service : services_) service.close();
    machine->close();
  }

  const std::shared_ptr<Machine> machine;
  std::atomic<bool> is_closed{false};

 private:
  std::vector<Service> services_;
};

}  // namespace
}  // namespace lifecycle

using Core = lifecycle::LifecycleCore;

Lifecycle::Lifecycle(Node& node, LifecycleHandlers handlers,
                     const std::optional<CallbackGroup>& group) {
  const auto host =
      std::static_pointer_cast<node::NodeCore>(node.core<node::NodeCore>().shared_from_this());
  host->expect_declarations();
  auto machine = std::make_shared<lifecycle::Machine>(node, host, std::move(handlers));
  Handle::operator=(host->adopt<Handle>(std::make_shared<Core>(node, std::move(machine), group)));
}

LifecycleState Lifecycle::state() const { return core<Core>().machine->state; }

bool Lifecycle::change(std::string_view transition) {
  if (core<Core>().is_closed)
    fail(ErrorCode::Closed, "this lifecycle is closed, or its node or context is");
  const auto machine = core<Core>().machine;
  if (const auto success = machine->change(transition, 0)) return *success;
  fail(ErrorCode::InvalidArgument, "{} cannot {} while it is {}", machine->logger.name(),
       transition, to_string(machine->state));
}

PublisherOptions Lifecycle::gated(PublisherOptions options) const {
  const auto& machine = *core<Core>().machine;
  options.gate = [is_open = machine.is_publishing, logger = machine.logger,
                  was_open = std::make_shared<std::atomic<bool>>(true)] {
    const bool open = *is_open;
    if (was_open->exchange(open) && !open)
      logger.warn("a publisher holds its messages back: the node is not active");
    return open;
  };
  return options;
}

}  // namespace rozen

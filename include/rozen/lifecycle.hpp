#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/node.hpp"

namespace rozen {

/// The numbers are those of `lifecycle_msgs/msg/State`.
enum class LifecycleState : std::uint8_t {
  Unknown,
  Unconfigured,
  Inactive,
  Active,
  Finalized,
  Configuring = 10,
  CleaningUp,
  ShuttingDown,
  Activating,
  Deactivating,
  ErrorProcessing,
};

/// ROS's label, such as `inactive`.
std::string_view to_string(LifecycleState state);

enum class TransitionResult {
  Success,
  Failure,  ///< Back to the state before; but a shutdown still ends finalized.
  Error,    ///< On to `on_error`. A handler that throws counts as this.
};

/// Each gets the state that the transition started from. One that is not set succeeds.
struct LifecycleHandlers {
  using Handler = std::function<TransitionResult(LifecycleState from)>;

  Handler on_configure{};
  Handler on_cleanup{};
  Handler on_activate{};
  Handler on_deactivate{};
  Handler on_shutdown{};
  /// Success leads to unconfigured, anything else to finalized.
  Handler on_error{};
};

/// Makes a node a managed one, which starts unconfigured. Thread-safe.
class [[nodiscard]] Lifecycle : public Handle {
 public:
  Lifecycle() = default;
  /// For a request from the network, the handlers run in `group`, by default the node's.
  Lifecycle(Node& node, LifecycleHandlers handlers, const std::optional<CallbackGroup>& group = {});

  LifecycleState state() const;

  // These run the handler on this thread, and return whether it succeeded. They throw
  // `InvalidArgument` if the state has no such transition.
  bool configure() { return change("configure"); }
  bool cleanup() { return change("cleanup"); }
  bool activate() { return change("activate"); }
  bool deactivate() { return change("deactivate"); }
  bool shutdown() { return change("shutdown"); }
  bool change(std::string_view transition);

  /// Options for a publisher that is silent unless the node is active, or in a handler that leads
  /// to or from that state. The first message that it holds back is logged.
  PublisherOptions gated(PublisherOptions options = {}) const;
};

/// A state or a transition, as a node names it.
struct LifecycleLabel {
  std::uint8_t id = 0;
  std::string label{};
  friend bool operator==(const LifecycleLabel&, const LifecycleLabel&) = default;
};

struct LifecycleTransition {
  LifecycleLabel transition{};
  LifecycleLabel start{};
  LifecycleLabel goal{};
};

/// Manages another node, of any distro. Its calls wait, and throw as a service client's do.
class LifecycleClient {
 public:
  /// `node` must outlive this. `managed` is resolved as a name of `node`'s.
  LifecycleClient(Node& node, std::string_view managed, ClientOptions options = {});

  LifecycleLabel state() const;
  /// Those that start from the present state.
  std::vector<LifecycleTransition> transitions() const;
  std::vector<LifecycleTransition> all_transitions() const;
  /// By label or number. Returns whether it succeeded; throws `InvalidArgument`, with those that
  /// there are, if the state has no such transition.
  bool change(std::string_view transition) const;

 private:
  Payload call(std::string_view service, std::string_view type, const Payload& request) const;
  std::vector<LifecycleTransition> transitions_from(std::string_view service) const;

  Node& node_;
  std::string managed_;
  ClientOptions options_;
};

}  // namespace rozen

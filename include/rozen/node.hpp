#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rozen/action_client.hpp"
#include "rozen/action_server.hpp"
#include "rozen/arguments.hpp"
#include "rozen/client.hpp"
#include "rozen/clock.hpp"
#include "rozen/dynamic_subscription.hpp"
#include "rozen/graph.hpp"
#include "rozen/logger.hpp"
#include "rozen/parameter_client.hpp"
#include "rozen/publisher.hpp"

namespace rozen {

struct NodeOptions {
  std::string ns = "/";
  /// Where the node's callbacks run; by default the context's executor.
  std::optional<Executor> executor{};
  /// For this node alone. They beat the context's.
  RosArguments arguments{};
  /// With false, only the context's enclave and log settings apply.
  bool use_global_arguments = true;
  ParameterOptions parameters{};

  /// Whether the node's log goes to `/rosout`, and to the sink.
  bool rosout = true;
  bool console_logs = true;
  // Humble has neither of these.
  bool type_description_service = true;
  /// `~/get_logger_levels` and `~/set_logger_levels`.
  bool logger_services = false;

  /// Without any standard endpoint.
  static NodeOptions bare() {
    return {.parameters = {.services = false, .events = false},
            .rosout = false,
            .type_description_service = false};
  }
};

/// Makes endpoints and timers, which close with it. Thread-safe.
///
/// A name is relative to the node's namespace unless it starts with `/`, or with `~` for the node's
/// own name. One that ROS would refuse throws `InvalidArgument`.
class [[nodiscard]] Node : public Handle {
 public:
  using Handle::Handle;

  // Topics

  template <GeneratedMessage T>
  Publisher<T> publisher(std::string_view topic, PublisherOptions options = {}) {
    return Publisher<T>(publisher(topic, EndpointType::of(codec_of<T>), std::move(options)));
  }

  /// `callback` takes `(const T&)` or `(const T&, const MessageInfo&)`. The message is valid until
  /// it returns.
  template <GeneratedMessage T, MessageCallback<T> Callback>
  Subscription<T> subscribe(std::string_view topic, Callback callback,
                            SubscriptionOptions options = {}) {
    return Subscription<T>(subscribe(topic, EndpointType::of(codec_of<T>),
                                     sample_callback<T>(std::move(callback)), std::move(options)));
  }

  /// A subscription that is read with `receive` or `latest`.
  template <GeneratedMessage T>
  Subscription<T> subscribe(std::string_view topic, SubscriptionOptions options = {}) {
    return Subscription<T>(subscribe(topic, EndpointType::of(codec_of<T>), {}, std::move(options)));
  }

  RawPublisher publisher(std::string_view topic, const EndpointType& type,
                         PublisherOptions options = {});
  /// Without a callback, these two are read with `receive` or `latest`.
  RawSubscription subscribe(std::string_view topic, const EndpointType& type,
                            SampleCallback callback = {}, SubscriptionOptions options = {});
  DynamicSubscription subscribe_dynamic(std::string_view topic, DynamicCallback callback = {},
                                        SubscriptionOptions options = {});

  // Services and actions

  /// `handler` is `Response(const Request&)`, or `void(const Request&, Responder<S>)` to answer
  /// later.
  template <GeneratedService S, class Handler>
  Service service(std::string_view name, Handler handler, const ServiceOptions& options = {}) {
    return service(name, EndpointType::of<S>(), request_handler<S>(std::move(handler)), options);
  }
  template <GeneratedService S>
  Client<S> client(std::string_view name, const ClientOptions& options = {}) {
    return Client<S>(client(name, EndpointType::of<S>(), options));
  }
  template <GeneratedAction A>
  ActionServer action_server(std::string_view name, ActionHandlers<A> handlers,
                             const ActionServerOptions& options = {}) {
    return action_server(name, EndpointType::of<A>(), raw_action_handlers<A>(std::move(handlers)),
                         options);
  }
  template <GeneratedAction A>
  ActionClient<A> action_client(std::string_view name, const ActionClientOptions& options = {}) {
    return ActionClient<A>(action_client(name, EndpointType::of<A>(), options));
  }

  Service service(std::string_view name, const EndpointType& type, RequestHandler handler,
                  const ServiceOptions& options = {});
  RawClient client(std::string_view name, const EndpointType& type,
                   const ClientOptions& options = {});
  /// An action's type needs its layout.
  ActionServer action_server(std::string_view name, const EndpointType& type,
                             RawActionHandlers handlers, const ActionServerOptions& options = {});
  RawActionClient action_client(std::string_view name, const EndpointType& type,
                                const ActionClientOptions& options = {});

  // Types from the network. These wait, and need no executor to spin.

  /// The endpoint's type with its layout: a known one, or else the one that its node describes,
  /// which is checked against the hash and kept. Throws `UnknownType`, with the reason.
  EndpointType type_of(const Entity& endpoint, Duration timeout = type_timeout);
  /// The same for the first server of that name. They throw `NoServer` if none appears.
  EndpointType service_type(std::string_view name, Duration timeout = type_timeout);
  EndpointType action_type(std::string_view name, Duration timeout = type_timeout);
  static constexpr Duration type_timeout = std::chrono::seconds(5);

  // Parameters

  Parameters parameters() const;
  /// For the parameters of the node with that name, which is relative to this one's namespace.
  ParameterClient parameter_client(std::string_view node,
                                   const ParameterClientOptions& options = {});

  // Time

  Clock clock() const;
  Time now() const { return clock().now(); }
  /// Calls back every `period`. Calls that were missed are not made up, and after a `TimeJump` the
  /// period starts again. Setting the system's clock does not disturb it.
  Timer timer(Duration period, std::function<void()> callback, const TimerOptions& options = {});
  /// Jumps that come faster than the callback runs are merged.
  Handle on_time_jump(std::function<void(const TimeJump&)> callback);

  // The graph

  Graph graph() const;
  /// Calls back at once, and then whenever endpoints of `topic` have come or gone.
  Handle watch(std::string_view topic, std::function<void()> callback);
  /// Calls back for each node and endpoint that is there, and then for each that comes or goes. One
  /// that has gone again before its turn is left out.
  Handle watch_graph(std::function<void(const Entity&, bool present)> callback);

  /// The namespace and name, such as `/robot1/camera`.
  std::string full_name() const;
  /// The fully qualified name that `topic` stands for, after remapping.
  std::string resolve(std::string_view topic) const;
  const Logger& logger() const;
  /// A new group on the node's executor. By default all of a node's callbacks share an exclusive
  /// one.
  CallbackGroup callback_group(Concurrency concurrency = Concurrency::Exclusive) const;

 private:
  friend class Lifecycle;
};

}  // namespace rozen

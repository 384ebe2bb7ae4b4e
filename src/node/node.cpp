#include "rozen/node.hpp"

#include "action/actions.hpp"
#include "node/dynamic_subscription.hpp"
#include "node/graph_watch.hpp"
#include "node/node_core.hpp"
#include "node/timer.hpp"
#include "node/type_descriptions.hpp"
#include "params/remote.hpp"

namespace rozen {

using Core = node::NodeCore;

RawPublisher Node::publisher(std::string_view topic, const EndpointType& type,
                             PublisherOptions options) {
  return core<Core>().publisher(topic, type, std::move(options));
}

RawSubscription Node::subscribe(std::string_view topic, const EndpointType& type,
                                SampleCallback callback, SubscriptionOptions options) {
  return core<Core>().subscribe(topic, type, std::move(callback), std::move(options));
}

DynamicSubscription Node::subscribe_dynamic(std::string_view topic, DynamicCallback callback,
                                            SubscriptionOptions options) {
  return node::subscribe_dynamic(core<Core>(), topic, std::move(callback), std::move(options));
}

Service Node::service(std::string_view name, const EndpointType& type, RequestHandler handler,
                      const ServiceOptions& options) {
  return core<Core>().service(name, type, std::move(handler), options);
}

RawClient Node::client(std::string_view name, const EndpointType& type,
                       const ClientOptions& options) {
  return core<Core>().client(name, type, options);
}

ActionServer Node::action_server(std::string_view name, const EndpointType& type,
                                 RawActionHandlers handlers, const ActionServerOptions& options) {
  return action::open_server(core<Core>(), name, type, std::move(handlers), options);
}

RawActionClient Node::action_client(std::string_view name, const EndpointType& type,
                                    const ActionClientOptions& options) {
  return action::open_client(core<Core>(), name, type, options);
}

EndpointType Node::type_of(const Entity& endpoint, Duration timeout) {
  return node::type_of(core<Core>(), endpoint, timeout);
}

EndpointType Node::service_type(std::string_view name, Duration timeout) {
  return node::service_type(core<Core>(), core<Core>().resolve(name, wire::NameKind::Service),
                            timeout);
}

EndpointType Node::action_type(std::string_view name, Duration timeout) {
  return node::action_type(core<Core>(), core<Core>().resolve(name, wire::NameKind::Action),
                           timeout);
}

Parameters Node::parameters() const { return Parameters(core<Core>().store); }

ParameterClient Node::parameter_client(std::string_view node,
                                       const ParameterClientOptions& options) {
  auto& self = core<Core>();
  return self.adopt<ParameterClient>(
      std::make_shared<params::Remote>(self.shared_from_this(), node, options));
}

Clock Node::clock() const { return core<Core>().clock; }

Timer Node::timer(Duration period, std::function<void()> callback, const TimerOptions& options) {
  auto& self = core<Core>();
  return self.adopt<Timer>(node::start_timer(
      self.task(options.group), options.clock.value_or(self.clock), period, std::move(callback)));
}

Handle Node::on_time_jump(std::function<void(const TimeJump&)> callback) {
  auto& self = core<Core>();
  return self.adopt<Handle>(node::start_jump_watch(self.task(), self.clock, std::move(callback)));
}

Graph Node::graph() const { return Graph(core<Core>().context->graph); }

Handle Node::watch(std::string_view topic, std::function<void()> callback) {
  auto& self = core<Core>();
  return self.adopt<Handle>(node::start_name_watch(self.task(), *self.context->graph,
                                                   self.resolve(topic), std::move(callback)));
}

Handle Node::watch_graph(std::function<void(const Entity&, bool)> callback) {
  auto& self = core<Core>();
  return self.adopt<Handle>(
      node::start_graph_watch(self.task(), *self.context->graph, std::move(callback)));
}

std::string Node::full_name() const { return core<Core>().entity.node(); }
std::string Node::resolve(std::string_view topic) const { return core<Core>().resolve(topic); }
const Logger& Node::logger() const { return core<Core>().logger; }

CallbackGroup Node::callback_group(Concurrency concurrency) const {
  return CallbackGroup(core<Core>().executor, concurrency);
}

}  // namespace rozen

#include "endpoint/host.hpp"

#include "endpoint/client_core.hpp"
#include "endpoint/publisher_core.hpp"
#include "endpoint/service_core.hpp"
#include "endpoint/subscription_core.hpp"
#include "support/report.hpp"
#include "wire/remap.hpp"

namespace rozen::endpoint {
namespace {

Entity identified(ContextCore& context, Entity node) {
  context.identify(node);
  return node;
}

}  // namespace

Host::Host(std::shared_ptr<ContextCore> shared, Entity node, std::vector<RemapRule> remaps,
           CallbackGroup standard_group, std::function<Time()> clock)
    : context(std::move(shared)),
      entity(identified(*context, std::move(node))),
      group(std::move(standard_group)),
      now(std::move(clock)),
      remaps_(std::move(remaps)),
      announcement_(context->announce(entity)) {}

void Host::interrupt() noexcept {
  if (!interrupted_.exchange(true)) context->graph->wake();
  children_.take_through(&Closable::interrupt);
}

void Host::close() noexcept {
  const bool was_open = !closed_.exchange(true);
  interrupt();
  children_.close_all();
  if (was_open) announcement_.reset();
}

void Host::throw_closed() const {
  fail(ErrorCode::Closed, "the node {} is closed, or its context is", entity.node());
}

bool Host::await(const std::function<bool()>& condition, Duration timeout) const {
  const bool holds =
      context->graph->wait_until([&] { return interrupted_ || condition(); }, timeout);
  if (interrupted_) throw_closed();
  return holds;
}

std::string Host::resolve(std::string_view name, wire::NameKind kind) const {
  return wire::resolve_name(remaps_, kind, name, entity.node_namespace, entity.node_name);
}

EndpointRequest Host::request(std::string full_name, const EndpointType& type,
                              const std::optional<CallbackGroup>& chosen) const {
  if (closed_) throw_closed();
  WireType wire_type(*context, type, full_name);
  return {
      context,   chosen.value_or(group).core(), entity, std::move(full_name), std::move(wire_type),
      type.codec};
}

RawPublisher Host::publisher(std::string_view topic, const EndpointType& type,
                             PublisherOptions options) {
  const EndpointRequest wanted = request(resolve(topic), type, options.group);
  return adopt<RawPublisher>(PublisherCore::open(wanted, std::move(options)));
}

RawSubscription Host::subscribe(std::string_view topic, const EndpointType& type,
                                SampleCallback callback, SubscriptionOptions options) {
  const EndpointRequest wanted = request(resolve(topic), type, options.group);
  const auto subscription = SubscriptionCore::open(wanted, callback != nullptr, std::move(options));
  if (callback) subscription->start(std::move(callback));
  return adopt<RawSubscription>(subscription);
}

Service Host::service(std::string_view name, const EndpointType& type, RequestHandler handler,
                      const ServiceOptions& options) {
  const EndpointRequest wanted =
      request(resolve(name, wire::NameKind::Service), type, options.group);
  return adopt<Service>(std::make_shared<ServiceCore>(
      wanted, std::move(handler), options, Introspector::open(wanted, options.introspection, now)));
}

RawClient Host::client(std::string_view name, const EndpointType& type,
                       const ClientOptions& options) {
  const EndpointRequest wanted =
      request(resolve(name, wire::NameKind::Service), type, options.group);
  return adopt<RawClient>(
      ClientCore::open(wanted, options, Introspector::open(wanted, options.introspection, now)));
}

}  // namespace rozen::endpoint

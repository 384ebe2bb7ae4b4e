#include "params/remote.hpp"

#include "endpoint/client_core.hpp"
#include "endpoint/subscription_core.hpp"
#include "params/messages.hpp"
#include "rozen/graph.hpp"
#include "rozen/type.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
#include "wire/names.hpp"

namespace rozen::params {
namespace {

/// Our layout, under the name and hash that `other` announces.
EndpointType type_for(const Entity& other, const EndpointType& ours) {
  const Type& layout = *ours.layout;
  const bool has_hash = other.hash != no_type_hash && other.hash != unknown_type_hash;
  if (other.type != layout.name || (has_hash && other.hash != layout.hash)) {
    fail(ErrorCode::TypeMismatch, "{} has the type {} ({}), not the standard {}", other.name,
         printable(other.type), printable(other.hash), layout.name);
  }
  return {other.type, other.hash, ours.layout};
}

}  // namespace

Remote::Remote(const std::shared_ptr<endpoint::Host>& host, std::string_view name,
               const ParameterClientOptions& options)
    : node(wire::expand_name(name, host->entity.node_namespace, host->entity.node_name)),
      host_(host),
      graph_(host->context->graph),
      options_(options) {}

void Remote::interrupt() noexcept {
  if (!closing_.exchange(true)) graph_->wake();
  children_.take_through(&Closable::interrupt);
}

void Remote::close() noexcept {
  interrupt();
  children_.close_all();
}

std::shared_ptr<endpoint::Host> Remote::open_host() const {
  auto host = host_.lock();
  if (!host || closing_) {
    fail(ErrorCode::Closed, "the parameter client for {} is closed, or its node is", node);
  }
  return host;
}

Entity Remote::await_server(const endpoint::Host& host, const std::string& service) const {
  const Graph graph(graph_);
  std::optional<Entity> server;
  graph.wait_until(
      [&] {
        for (Entity& other : graph.endpoints(service)) {
          if (other.kind == EntityKind::Service) server = std::move(other);
        }
        return server || closing_;
      },
      options_.discovery_timeout);
  if (server) return *server;
  open_host();
  const bool is_there =
      std::ranges::any_of(graph.nodes(), [&](const Entity& other) { return other.node() == node; });
  if (is_there) fail(ErrorCode::NoServer, "the node {} does not serve {}", node, service);
  fail(ErrorCode::NoServer, "there is no node {} in domain {}", node, host.context->domain);
}

Payload Remote::call(std::string_view suffix, const EndpointType& ours, const Payload& request) {
  const auto host = open_host();
  const std::string service = host->resolve(node + std::string(suffix), wire::NameKind::Service);
  const EndpointType type = type_for(await_server(*host, service), ours);

  std::unique_lock lock(mutex_);
  std::shared_ptr<RawClient>& kept = clients_[service + type.hash];
  if (!kept) {
    const auto core = endpoint::ClientCore::open(
        host->request(service, type, {}),
        {.timeout = options_.timeout, .discovery_timeout = options_.discovery_timeout}, {});
    children_.add(core);
    kept = std::make_shared<RawClient>(core);
  }
  const auto client = kept;
  lock.unlock();
  return client->call(request);
}

Handle Remote::on_change(ParameterCallback callback) {
  if (!callback) fail(ErrorCode::InvalidArgument, "the parameter callback for {} is empty", node);
  const auto host = open_host();
  const std::string topic = host->resolve(events_topic);
  // A node that is not there yet is taken to be of our own distro.
  EndpointType type = EndpointType::of(codec_of<msg::ParameterEvent>);
  for (const Entity& other : Graph(graph_).endpoints(topic)) {
    if (other.kind != EntityKind::Publisher || other.node() != node) continue;
    type = type_for(other, type);
    type.codec = &codec_of<msg::ParameterEvent>;
  }
  const auto subscription = endpoint::SubscriptionCore::open(host->request(topic, type, {}), true,
                                                             {.qos = Qos::keep_last(queue_depth)});
  subscription->start([node = node, callback = std::move(callback)](const Sample& sample) {
    const auto& message = object_of<msg::ParameterEvent>(sample);
    if (message.node != node) return;
    ParameterEvent event;
    try {
      event = from_message(message);
    } catch (const Error& error) {
      return warn("a parameter event of {} was dropped: {}", node, error.what());
    }
    callback(event);
  });
  children_.add(subscription);
  return Handle(subscription);
}

}  // namespace rozen::params

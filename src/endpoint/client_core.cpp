#include "endpoint/client_core.hpp"

#include "endpoint/mismatch_watch.hpp"
#include "graph/mismatch.hpp"
#include "support/report.hpp"

namespace rozen {
namespace endpoint {

ClientCore::ClientCore(const EndpointRequest& request, const ClientOptions& options,
                       std::shared_ptr<Introspector> introspector)
    : context_(request.context),
      entity_(request.entity_as(EntityKind::Client, options.qos)),
      timeout_(options.timeout),
      request_converter_(request.type.converter(Flow::Outward, "request_message")),
      introspector_(std::move(introspector)),
      reviewer_(context_->background_task()) {
  context_->identify(entity_);
  auto response_converter = request.type.converter(Flow::Inward, "response_message");
  mailbox_ = Mailbox::open(request.group);
  calls_ = std::make_shared<CallTable>(
      CallTable::Settings{entity_, context_->format, options, std::move(response_converter),
                          context_->local_services.get(wire::local_key(entity_)), introspector_,
                          mailbox_, reviewer_, context_->session.errands()});
}

std::shared_ptr<ClientCore> ClientCore::open(const EndpointRequest& request,
                                             const ClientOptions& options,
                                             std::shared_ptr<Introspector> introspector) {
  const auto self = std::make_shared<ClientCore>(request, options, std::move(introspector));
  ContextCore& context = *self->context_;
  const std::string key = context.format.data_key(self->entity_);
  debug("{} calls {}", self->entity_.node(), key);
  self->calls_->set_caller(context.session.declare_caller(
      key,
      [calls = self->calls_, graph = context.graph, reviewer = self->reviewer_](bool exists) {
        calls->set_route(exists);
        if (!exists) reviewer->post();
        graph->wake();
      },
      context.format.is_ros2dds));
  self->listening_ = watch_for_mismatches(
      context, self->entity_,
      [&context, &own = self->entity_](const Entity& other) {
        if (const std::string text = graph::type_mismatch(other, own); !text.empty())
          context.warn_once(own.name + other.hash + own.hash, text);
      },
      std::bind_front(&ClientCore::observe, self.get()));
  self->announcement_ = context.announce(self->entity_);
  self->reviewer_->start([&client = *self] {
    const bool is_hopeless =
        client.calls_->is_barred() || (client.other_servers_ != 0 && client.remote_servers_ == 0);
    client.calls_->review(is_hopeless, [&] { return client.explain_absence(); });
    return 0;
  });
  return self;
}

void ClientCore::observe(const Entity& other, bool present) {
  // A call need not give up on such a server: its mirror may be about to come.
  if (other.kind != EntityKind::Service || may_be_bridged(*context_, other, entity_)) return;
  const std::string mismatch = graph::type_mismatch(other, entity_);
  auto& servers = !mismatch.empty()                  ? other_servers_
                  : other.session == entity_.session ? local_servers_
                                                     : remote_servers_;
  servers += present ? 1 : -1;
  // Under a bare name, the request would reach that one too.
  calls_->set_barred(context_->format.is_ros2dds && other_servers_ != 0);
  reviewer_->post();
}

std::shared_ptr<Outcome> ClientCore::call(const Payload& request, std::optional<Duration> timeout) {
  const Payload payload = request_converter_ ? request_converter_->convert(request) : request;
  if (payload.size() > context_->limits.message_bytes) {
    fail(ErrorCode::LimitExceeded, "a request of {} bytes to {} is over the message limit of {}",
         payload.size(), entity_.name, context_->limits.message_bytes);
  }
  return calls_->call(payload, timeout.value_or(timeout_));
}

bool ClientCore::wait_for_service(Duration timeout) const {
  if (interrupted_)
    fail(ErrorCode::Closed, "the client of {} is closed, or its node or context is", entity_.name);
  const auto is_over = [&] {
    return interrupted_ || local_servers_ != 0 || (remote_servers_ != 0 && calls_->has_route());
  };
  return context_->graph->wait_until(is_over, timeout) && !interrupted_;
}

Error ClientCore::explain_absence() const {
  std::string mismatch;
  for (const Entity& other : context_->graph->endpoints(entity_.name)) {
    if (other.kind != EntityKind::Service) continue;
    mismatch = graph::type_mismatch(other, entity_);
    if (!mismatch.empty() && calls_->is_barred()) break;
    if (!mismatch.empty() || calls_->is_barred()) continue;
    return {ErrorCode::NoServer, formatted("{} announces {}, but no route leads there: an access "
                                           "rule may forbid it, or two peers lack a direct link",
                                           other.node(), entity_.name)};
  }
  if (!mismatch.empty()) return {ErrorCode::TypeMismatch, mismatch};
  if (!context_->session.connected())
    return {ErrorCode::NoServer,
            formatted("nothing serves {}, and no router is connected", entity_.name)};
  return {ErrorCode::NoServer, graph::no_server(entity_.name, context_->graph->services())};
}

void ClientCore::interrupt() noexcept {
  if (interrupted_.exchange(true)) return;
  // Callbacks do not hear of the calls that end here.
  mailbox_->refuse_more();
  calls_->close();
  context_->graph->wake();
}

void ClientCore::close() noexcept {
  interrupt();
  stop_callbacks();
  std::call_once(released_, [&] {
    reviewer_->cancel();
    listening_.reset();
    announcement_.reset();
    if (introspector_) introspector_->close();
  });
}

}  // namespace endpoint

using Core = endpoint::ClientCore;

Future<Payload> RawClient::call_async(const Payload& request, std::optional<Duration> timeout) {
  return {FutureBase(core<Core>().call(request, timeout)),
          [](const Sample& reply) { return reply.payload; }};
}

bool RawClient::wait_for_service(Duration timeout) const {
  return core<Core>().wait_for_service(timeout);
}
const Entity& RawClient::entity() const { return core<Core>().entity(); }

}  // namespace rozen

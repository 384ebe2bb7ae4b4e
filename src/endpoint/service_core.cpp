#include "endpoint/service_core.hpp"

#include "endpoint/mismatch_watch.hpp"
#include "graph/mismatch.hpp"
#include "support/report.hpp"

namespace rozen {
namespace endpoint {

ServiceCore::ServiceCore(const EndpointRequest& request, RequestHandler handler,
                         const ServiceOptions& options, std::shared_ptr<Introspector> introspector)
    : context_(request.context),
      entity_(request.entity_as(EntityKind::Service, options.qos)),
      introspector_(std::move(introspector)),
      queue_(std::make_shared<RequestQueue>(request, options, introspector_)) {
  if (!handler) fail(ErrorCode::InvalidArgument, "the service {} needs a handler", entity_.name);
  context_->identify(entity_);
  const std::string key = context_->format.data_key(entity_);
  debug("{} serves {}", entity_.node(), key);
  queryable_ = context_->session.serve(key, std::bind_front(&RequestQueue::push, queue_));
  listening_ = watch_for_mismatches(*context_, entity_, [this](const Entity& other) {
    if (const std::string text = graph::type_mismatch(entity_, other); !text.empty())
      context_->warn_once(entity_.name + entity_.hash + other.hash, text);
  });
  local_ = context_->local_services.get(wire::local_key(entity_));
  local_->add(queue_);
  try {
    announcement_ = context_->announce(entity_);
  } catch (...) {
    close();
    throw;
  }
  queue_->start(std::move(handler));
}

void ServiceCore::close() noexcept {
  stop_callbacks();
  std::call_once(released_, [&] {
    local_->remove(queue_);
    listening_.reset();
    announcement_.reset();
    queryable_.reset();
    queue_->close();
    if (introspector_) introspector_->close();
  });
}

}  // namespace endpoint

ServiceStatistics Service::statistics() const { return core<endpoint::ServiceCore>().statistics(); }
const Entity& Service::entity() const { return core<endpoint::ServiceCore>().entity(); }

}  // namespace rozen

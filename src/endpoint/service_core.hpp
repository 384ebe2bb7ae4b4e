#pragma once

#include "endpoint/request_queue.hpp"

namespace rozen::endpoint {

/// The one service server, behind every typed and untyped handle. Thread-safe.
class ServiceCore final : public Closable {
 public:
  ServiceCore(const EndpointRequest& request, RequestHandler handler, const ServiceOptions& options,
              std::shared_ptr<Introspector> introspector);
  ~ServiceCore() override { close(); }

  void stop_callbacks() noexcept override { queue_->stop_callbacks(); }
  void close() noexcept override;

  const Entity& entity() const { return entity_; }
  ServiceStatistics statistics() const { return queue_->statistics(); }

 private:
  const std::shared_ptr<ContextCore> context_;
  Entity entity_;
  const std::shared_ptr<Introspector> introspector_;
  const std::shared_ptr<RequestQueue> queue_;
  std::shared_ptr<LocalService> local_;
  std::unique_ptr<transport::Declaration> queryable_;
  graph::Cache::Listening listening_;
  std::unique_ptr<transport::Declaration> announcement_;
  std::once_flag released_;
};

}  // namespace rozen::endpoint

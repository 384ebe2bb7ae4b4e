#pragma once

#include "endpoint/call_table.hpp"

namespace rozen::endpoint {

/// The one service client, behind every typed and untyped handle. Thread-safe.
class ClientCore final : public Closable {
 public:
  static std::shared_ptr<ClientCore> open(const EndpointRequest& request,
                                          const ClientOptions& options,
                                          std::shared_ptr<Introspector> introspector);
  ClientCore(const EndpointRequest& request, const ClientOptions& options,
             std::shared_ptr<Introspector> introspector);
  ~ClientCore() override { close(); }

  void interrupt() noexcept override;
  void stop_callbacks() noexcept override { mailbox_->close(); }
  void close() noexcept override;

  std::shared_ptr<Outcome> call(const Payload& request, std::optional<Duration> timeout);
  bool wait_for_service(Duration timeout) const;
  const Entity& entity() const { return entity_; }

 private:
  void observe(const Entity& other, bool present);
  Error explain_absence() const;

  const std::shared_ptr<ContextCore> context_;
  Entity entity_;
  const Duration timeout_;
  const std::optional<Converter> request_converter_;
  const std::shared_ptr<Introspector> introspector_;
  const std::shared_ptr<Task> reviewer_;
  std::shared_ptr<Mailbox> mailbox_;
  std::shared_ptr<CallTable> calls_;

  std::atomic<int> local_servers_{0};
  std::atomic<int> remote_servers_{0};
  std::atomic<int> other_servers_{0};  // Of another type.
  std::atomic<bool> interrupted_{false};
  graph::Cache::Listening listening_;
  std::unique_ptr<transport::Declaration> announcement_;
  std::once_flag released_;
};

}  // namespace rozen::endpoint

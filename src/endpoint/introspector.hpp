#pragma once

#include "endpoint/endpoint_request.hpp"
#include "rozen/publisher.hpp"
#include "rozen/service.hpp"

namespace rozen::endpoint {

/// The numbers are those of `service_msgs/msg/ServiceEventInfo`.
enum class CallEvent : std::uint8_t {
  RequestSent,
  RequestReceived,
  ResponseSent,
  ResponseReceived
};

/// Publishes a server's or client's service events. Thread-safe.
class Introspector {
 public:
  /// Null if there are to be none.
  static std::shared_ptr<Introspector> open(const EndpointRequest& request, Introspection mode,
                                            std::function<Time()> now);
  Introspector(const EndpointRequest& request, Introspection mode, std::function<Time()> now);

  /// `contents` has the wire's layout.
  void report(CallEvent event, const Gid& client, std::int64_t sequence, const Payload& contents);
  /// After this it holds nothing of the context, so any thread may be the one to destroy it.
  void close();

 private:
  const Introspection mode_;
  const std::function<Time()> now_;
  const Limits limits_;
  // From each layout to itself, since a message is aligned anew within an event.
  const Converter request_copier_;
  const Converter response_copier_;
  std::mutex mutex_;
  std::optional<RawPublisher> publisher_;
};

}  // namespace rozen::endpoint

#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "rozen/future.hpp"
#include "rozen/service.hpp"

namespace rozen {

struct ClientOptions {
  /// Only announced.
  Qos qos = Qos::services_default();
  Introspection introspection = Introspection::Off;
  /// For a call that names none.
  Duration timeout = std::chrono::seconds(30);
  /// How long a call waits for a server to appear, within its timeout.
  Duration discovery_timeout = std::chrono::seconds(2);
  /// With this many calls open, the next throws `LimitExceeded`.
  std::size_t queue_size = 10000;
  /// Where `Future::then` calls back; by default the node's.
  std::optional<CallbackGroup> group{};
};

/// Calls a service with CDR payloads. Thread-safe, and usable from any callback.
///
/// Every call ends with the first reply, or with one of these errors:
///
///     NoServer, TypeMismatch   the request was not sent
///     Refused                  the server said why it has no reply
///     Timeout, ServerLost      the request may have been carried out, or may still be
///     Closed                   the client closed first
class [[nodiscard]] RawClient : public Handle {
 public:
  using Handle::Handle;

  Payload call(const Payload& request, std::optional<Duration> timeout = {}) {
    return call_async(request, timeout).get();
  }
  /// Never waits. Requests leave in the order of the calls.
  Future<Payload> call_async(const Payload& request, std::optional<Duration> timeout = {});

  /// Waits until a server of the right type can be reached. False on timeout.
  bool wait_for_service(Duration timeout = forever) const;
  bool service_is_ready() const { return wait_for_service(Duration::zero()); }

  /// What the client announces: its full name, type and GID.
  const Entity& entity() const;
};

template <GeneratedService S>
class [[nodiscard]] Client : public RawClient {
 public:
  using Request = typename S::Request;
  using Response = typename S::Response;

  Client() = default;
  explicit Client(RawClient raw) : RawClient(std::move(raw)) {}

  Response call(const Request& request, std::optional<Duration> timeout = {}) {
    // Apart, so that the response can reuse the request's memory. Freed together, two large buffers
    // go back to the system, and each call faults them in again.
    const Payload response = RawClient::call(encode(request), timeout);
    return decode<Response>(response);
  }
  Future<Response> call_async(const Request& request, std::optional<Duration> timeout = {}) {
    return RawClient::call_async(encode(request), timeout).map([](const Payload& response) {
      return decode<Response>(response);
    });
  }
};

}  // namespace rozen

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "rozen/codec.hpp"
#include "rozen/executor.hpp"
#include "rozen/handle.hpp"
#include "rozen/topic.hpp"

namespace rozen {

namespace endpoint {
class Obligation;
}

template <class S>
concept GeneratedService =
    GeneratedMessage<typename S::Request> && GeneratedMessage<typename S::Response>;

/// What a server or client publishes about each call, on `<service>/_service_event`. Humble has no
/// such events.
enum class Introspection { Off, Metadata, Contents };

struct ServiceOptions {
  /// Only announced: the bounds below take the place of its depth.
  Qos qos = Qos::services_default();
  Introspection introspection = Introspection::Off;
  /// With this many requests or bytes waiting for the handler, the next request is refused.
  std::size_t queue_size = 10000;
  std::size_t queue_bytes = std::size_t{256} << 20;
  /// By default the node's.
  std::optional<CallbackGroup> group{};
};

struct ServiceStatistics {
  std::uint64_t received = 0;
  std::uint64_t dropped = 0;  ///< Found the queue full.
  std::uint64_t failed = 0;   ///< Could not be decoded, or their handler threw or gave no reply.
};

/// Answers one request, once, from any thread and at any time. Destroying it unused refuses the
/// request.
class RawResponder {
 public:
  explicit RawResponder(std::shared_ptr<endpoint::Obligation> owed) : owed_(std::move(owed)) {}
  RawResponder(RawResponder&&) noexcept = default;
  RawResponder& operator=(RawResponder&&) noexcept = default;

  /// Throws `Closed` if it has answered already.
  void send(const Payload& response);
  /// A rozen client gets `Refused` with the reason. A ROS client logs it, and gets no reply.
  void refuse(std::string_view reason);

 private:
  endpoint::Obligation& owed() const;

  std::shared_ptr<endpoint::Obligation> owed_;
};

template <GeneratedService S>
class Responder : public RawResponder {
 public:
  explicit Responder(RawResponder raw) : RawResponder(std::move(raw)) {}

  void send(const typename S::Response& response) { RawResponder::send(encode(response)); }
};

/// The request's `info` has the client's GID and its count of calls. If the handler throws, that is
/// logged and the request is refused.
using RequestHandler = std::function<void(const Sample& request, RawResponder)>;

/// Covers `Response(const Request&)`, or `void(const Request&, Responder<S>)` to answer later.
template <GeneratedService S, class Handler>
RequestHandler request_handler(Handler handler) {
  return [handler = std::move(handler)](const Sample& sample, RawResponder raw) mutable {
    const auto request = decode<typename S::Request>(sample.payload);
    Responder<S> responder(std::move(raw));
    if constexpr (std::is_invocable_v<Handler&, decltype(request)&>) {
      responder.send(handler(request));
    } else {
      handler(request, std::move(responder));
    }
  };
}

/// Serves until it is closed. Thread-safe.
class [[nodiscard]] Service : public Handle {
 public:
  using Handle::Handle;

  ServiceStatistics statistics() const;
  /// What the server announces: its full name, type and GID.
  const Entity& entity() const;
};

}  // namespace rozen

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "rozen/codec.hpp"
#include "rozen/executor.hpp"
#include "rozen/handle.hpp"
#include "rozen/topic.hpp"

namespace rozen {

struct PublisherOptions {
  Qos qos{};
  EventCallback on_event{};
  /// Log each subscription whose type or QoS does not fit. `on_event` hears of them either way.
  bool warn_of_mismatches = true;
  /// Reliable keep-all only: how many bytes may wait to be sent, and how long `publish` waits for
  /// room before it throws `Timeout`.
  std::size_t queue_bytes = std::size_t{8} << 20;
  Duration max_blocking_time = std::chrono::seconds(5);
  /// Where `on_event` runs; by default the node's.
  std::optional<CallbackGroup> group{};
  /// Asked before each message, which is not sent if it says no. A lifecycle sets it.
  std::function<bool()> gate{};
};

/// A message that is encoded but for one array, which the caller fills in place.
class [[nodiscard]] Loan {
 public:
  Loan(Payload payload, std::span<std::uint8_t> bytes)
      : payload_(std::move(payload)), bytes_(bytes) {}
  Loan(Loan&&) noexcept = default;
  Loan& operator=(Loan&&) noexcept = default;

  /// Uninitialised: fill all of it. Do not touch it after publishing.
  std::span<std::uint8_t> bytes() const { return bytes_; }

 private:
  friend class RawPublisher;
  Payload payload_;
  std::span<std::uint8_t> bytes_;
};

/// Publishes CDR payloads. Thread-safe. No callback ever runs inside `publish`.
class [[nodiscard]] RawPublisher : public Handle {
 public:
  using Handle::Handle;

  /// Throws `LimitExceeded` for a payload past the message limit, and `Timeout` if a reliable
  /// keep-all publisher stays blocked; the message is then not sent to anyone. A payload with an
  /// owner is not copied, and must not change afterwards.
  void publish(const Payload& payload);
  void publish(Loan loan);

  /// A buffer for a whole payload of `size` bytes, in shared memory if that is on.
  Loan loan(std::size_t size);

  /// Waits until `count` subscriptions would receive a message. False on timeout.
  bool wait_for_subscribers(std::size_t count = 1, Duration timeout = forever) const;
  std::size_t subscriber_count() const;

  /// Renews the lease of a `ManualByTopic` publisher, as publishing does.
  void assert_liveliness();

  /// What the publisher announces: its full topic name, type, QoS and GID.
  const Entity& entity() const;

 protected:
  void publish_object(const void* message);
  void publish_object(std::shared_ptr<const void> message);
  Loan loan_object(const void* message);
  bool has_local_subscribers() const;
};

/// Publishes a generated message type. A message that breaks a bound throws `BadValue`.
template <GeneratedMessage T>
class [[nodiscard]] Publisher : public RawPublisher {
 public:
  Publisher() = default;
  explicit Publisher(RawPublisher raw) : RawPublisher(std::move(raw)) {}

  using RawPublisher::publish;

  void publish(const T& message) { publish_object(&message); }

  /// Subscriptions of this context get the very object, neither copied nor encoded.
  void publish(T&& message) {
    if (!has_local_subscribers()) return publish_object(&message);
    publish_object(std::make_shared<const T>(std::move(message)));
  }

  /// For a `View` with one `SharedArray::placeholder`: encodes the rest, and lends that array.
  Loan loan(const T& message) { return loan_object(&message); }
};

}  // namespace rozen

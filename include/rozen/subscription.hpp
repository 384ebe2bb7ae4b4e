#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "rozen/buffer_group.hpp"
#include "rozen/codec.hpp"
#include "rozen/executor.hpp"
#include "rozen/handle.hpp"
#include "rozen/topic.hpp"

namespace rozen {

struct SubscriptionOptions {
  Qos qos{};
  BufferGroup buffer_group = BufferGroup::Auto;
  EventCallback on_event{};
  /// Hear nothing from this context's own publishers.
  bool ignore_local = false;
  /// Log each publisher whose type or QoS does not fit. `on_event` hears of them either way.
  bool warn_of_mismatches = true;
  /// With false, a message is delivered however long it has outlived a lifespan.
  bool obey_lifespan = true;
  /// With this many bytes waiting to be read, keep-all asks its publishers to wait, and keep-last
  /// drops the oldest. By default 32 MiB for the first, and no bound but the depth for the second.
  std::optional<std::size_t> queue_bytes{};
  /// Keep-all only: a publisher that goes on sending is held up this long, and then what arrives is
  /// dropped and counted. The default is under the 5 s after which a router closes the link.
  Duration max_blocking_time = std::chrono::seconds(4);
  /// Where its callbacks run; by default the node's.
  std::optional<CallbackGroup> group{};
};

struct SubscriptionStatistics {
  std::uint64_t received = 0;               ///< Reached the subscription, whatever became of them.
  std::uint64_t dropped = 0;                ///< Found its own queue full, or were pushed out of it.
  std::uint64_t lost = 0;                   ///< Never arrived, going by sequence numbers.
  std::uint64_t expired = 0;                ///< Outlived their lifespan before they were read.
  std::uint64_t malformed = 0;              ///< Could not be decoded.
  std::uint64_t malformed_attachments = 0;  ///< Were delivered, but without their `MessageInfo`.
};

using SampleCallback = std::function<void(const Sample&)>;

template <class Callback, class T>
concept MessageCallback = std::is_invocable_v<Callback&, const T&> ||
                          std::is_invocable_v<Callback&, const T&, const MessageInfo&>;

template <class T, MessageCallback<T> Callback>
SampleCallback sample_callback(Callback callback) {
  return [callback = std::move(callback)](const Sample& sample) mutable {
    if constexpr (std::is_invocable_v<Callback&, const T&>) {
      callback(object_of<T>(sample));
    } else {
      callback(object_of<T>(sample), sample.info);
    }
  };
}

/// Receives CDR payloads, by callback or by pulling. Thread-safe.
class [[nodiscard]] RawSubscription : public Handle {
 public:
  using Handle::Handle;

  /// Takes the oldest waiting message; nothing if none comes in time, or the subscription closes.
  std::optional<Sample> receive(Duration timeout = forever);

  /// The newest message so far, again and again until a newer one comes. It discards the waiting
  /// ones, unless they are a callback's.
  std::optional<Sample> latest();

  /// For an event loop that pulls: calls `wake` once, when a message waits or the subscription has
  /// closed. That may be at once or on any thread, Zenoh's too, so it must not block or call into
  /// rozen.
  void when_ready(std::function<void()> wake);

  SubscriptionStatistics statistics() const;

  /// Waits until `count` publishers match. False on timeout.
  bool wait_for_publishers(std::size_t count = 1, Duration timeout = forever) const;
  std::size_t publisher_count() const;

  /// What the subscription announces: its full topic name, type, QoS and GID.
  const Entity& entity() const;
};

/// A message that was pulled, or none. It points to the message, and keeps it alive.
template <class T>
class Received {
 public:
  Received() = default;
  explicit Received(std::optional<Sample> sample) {
    if (!sample) return;
    message_ = std::static_pointer_cast<const T>(std::move(sample->object));
    info_ = sample->info;
  }

  explicit operator bool() const { return message_ != nullptr; }
  const T& operator*() const { return *message_; }
  const T* operator->() const { return message_.get(); }
  const std::shared_ptr<const T>& shared() const { return message_; }
  const MessageInfo& info() const { return info_; }

 private:
  std::shared_ptr<const T> message_;
  MessageInfo info_;
};

/// Receives a generated message type. A payload that cannot be decoded is counted, logged and
/// passed over.
template <GeneratedMessage T>
class [[nodiscard]] Subscription : public RawSubscription {
 public:
  Subscription() = default;
  explicit Subscription(RawSubscription raw) : RawSubscription(std::move(raw)) {}

  Received<T> receive(Duration timeout = forever) {
    return Received<T>(RawSubscription::receive(timeout));
  }
  Received<T> latest() { return Received<T>(RawSubscription::latest()); }
};

}  // namespace rozen

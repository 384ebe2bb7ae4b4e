#pragma once

#include <optional>
#include <string>
#include <utility>

#include "rozen/node.hpp"

namespace rozen {

/// A topic that a cache or synchroniser reads, and how it finds a message's stamp.
class Input {
 public:
  /// Untyped. Its stamp is the `header` or `stamp` that the layout starts with, if it does.
  Input(std::string topic, EndpointType type);

  /// Its stamp is the message's `header.stamp` or `stamp`, if it has one.
  template <GeneratedMessage T>
  static Input of(std::string topic) {
    Input input(std::move(topic), EndpointType::of(codec_of<T>));
    input.stamp_of_ = nullptr;
    if constexpr (requires(T message) { message.header.stamp.nanosec; }) {
      input.stamp_of_ = [](const Sample& sample) {
        return from_stamp(object_of<T>(sample).header.stamp);
      };
    } else if constexpr (requires(T message) { message.stamp.nanosec; }) {
      input.stamp_of_ = [](const Sample& sample) { return from_stamp(object_of<T>(sample).stamp); };
    }
    return input;
  }

  RawSubscription subscribe(Node& node, SampleCallback callback, SubscriptionOptions options) const;

  /// Throws `InvalidArgument` if the type has no stamp.
  void require_stamp() const;
  /// Nothing, and a warning, if the payload is too short to have one.
  std::optional<Time> stamp_of(const Sample& sample);

 private:
  std::string topic_;
  EndpointType type_;
  Time (*stamp_of_)(const Sample&) = nullptr;
  std::uint64_t unreadable_ = 0;
};

}  // namespace rozen

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "rozen/executor.hpp"
#include "rozen/graph.hpp"
#include "rozen/log.hpp"
#include "rozen/publisher.hpp"
#include "rozen/subscription.hpp"

namespace rozen {

struct NodeOptions {
  std::string ns = "/";
  /// Where the node's callbacks run; by default the context's executor.
  std::optional<Executor> executor{};
};

/// Makes endpoints and timers, which close with it. Thread-safe.
///
/// A topic is relative to the node's namespace unless it starts with `/`, or with `~` for the
/// node's own name. A name that ROS would refuse throws `InvalidArgument`.
class [[nodiscard]] Node : public Handle {
 public:
  using Handle::Handle;

  template <GeneratedMessage T>
  Publisher<T> publisher(std::string_view topic, PublisherOptions options = {}) {
    return Publisher<T>(typed_publisher(topic, codec_of<T>, std::move(options)));
  }

  /// `callback` takes `(const T&)` or `(const T&, const MessageInfo&)`. The message is valid until
  /// it returns.
  template <GeneratedMessage T, class Callback>
    requires std::is_invocable_v<Callback&, const T&> ||
             std::is_invocable_v<Callback&, const T&, const MessageInfo&>
  Subscription<T> subscribe(std::string_view topic, Callback callback,
                            SubscriptionOptions options = {}) {
    auto on_sample = [callback = std::move(callback)](const Sample& sample) mutable {
      const T& message = object_of<T>(sample);
      if constexpr (std::is_invocable_v<Callback&, const T&>) {
        callback(message);
      } else {
        callback(message, sample.info);
      }
    };
    return Subscription<T>(
        typed_subscription(topic, codec_of<T>, std::move(on_sample), std::move(options)));
  }

  /// A subscription that is read with `receive` or `latest`.
  template <GeneratedMessage T>
  Subscription<T> subscribe(std::string_view topic, SubscriptionOptions options = {}) {
    return Subscription<T>(typed_subscription(topic, codec_of<T>, nullptr, std::move(options)));
  }

  RawPublisher publisher(std::string_view topic, TopicType type, PublisherOptions options = {});
  /// Without a callback it is read with `receive` or `latest`.
  RawSubscription subscribe(std::string_view topic, TopicType type, SampleCallback callback = {},
                            SubscriptionOptions options = {});

  /// Calls back every `period`, on the steady clock. Calls that were missed are not made up.
  Timer timer(Duration period, std::function<void()> callback);

  /// Calls back at once, and then whenever endpoints of `topic` have come or gone.
  Handle watch(std::string_view topic, std::function<void()> callback);

  /// The namespace and name, such as `/robot1/camera`.
  std::string full_name() const;
  /// The fully qualified name that `topic` stands for.
  std::string resolve(std::string_view topic) const;
  Graph graph() const;
  Time now() const;
  /// Logs under the node's name.
  void log(LogLevel level, std::string_view text) const;

 private:
  friend class Input;

  RawPublisher typed_publisher(std::string_view topic, const Codec& codec,
                               PublisherOptions options);
  RawSubscription typed_subscription(std::string_view topic, const Codec& codec,
                                     SampleCallback callback, SubscriptionOptions options);
};

/// A time as a `builtin_interfaces::msg::Time`, or any struct of `sec` and `nanosec`.
template <class Stamp>
Stamp to_stamp(Time time) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(time);
  return {static_cast<std::int32_t>(seconds.time_since_epoch().count()),
          static_cast<std::uint32_t>((time - seconds).count())};
}

template <class Stamp>
Time from_stamp(const Stamp& stamp) {
  return Time(std::chrono::seconds(stamp.sec) + Duration(stamp.nanosec));
}

}  // namespace rozen

#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "rozen/subscription.hpp"

namespace rozen {

using DynamicCallback = std::function<void(const Sample&, const std::shared_ptr<const Type>&)>;

/// A subscription that takes its type from the topic's first publisher, and asks that node for the
/// layout if it is not known here. Meanwhile messages wait in its queue. Thread-safe.
class [[nodiscard]] DynamicSubscription : public Handle {
 public:
  using Handle::Handle;

  /// Waits until the layout is known. Null on timeout, or if the subscription closes; but throws
  /// `UnknownType` as soon as a publisher could not tell.
  std::shared_ptr<const Type> type(Duration timeout = forever) const;

  /// As those of `RawSubscription`; they throw as `type` does.
  std::optional<Sample> receive(Duration timeout = forever);
  std::optional<Sample> latest();
  void when_ready(std::function<void()> wake);
  SubscriptionStatistics statistics() const;
};

}  // namespace rozen

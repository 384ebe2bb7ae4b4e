#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rozen/input.hpp"

namespace rozen {

struct SynchronizerOptions {
  /// How far apart the stamps of one set may be. With zero they must be equal.
  Duration tolerance = Duration::zero();
  /// How many messages of each topic wait for partners.
  std::size_t capacity = 30;
  Qos qos{};
  BufferGroup buffer_group = BufferGroup::Auto;
};

struct InputStatus {
  std::string topic{};
  /// Of its last message; nothing if there has been none.
  std::optional<Time> stamp{};
  std::optional<Time> receive_time{};
  /// Messages that found no partners.
  std::uint64_t unmatched = 0;
  SubscriptionStatistics statistics{};
};

/// Calls back, on the node's executor, with one message of each topic as soon as their stamps fit.
/// A message is used once at most, and older ones are then given up. Thread-safe.
class [[nodiscard]] RawSynchronizer : public Handle {
 public:
  using Callback = std::function<void(std::span<const Sample>)>;

  RawSynchronizer() = default;
  /// Throws `InvalidArgument` for fewer than two inputs, or one without a stamp.
  RawSynchronizer(Node& node, std::vector<Input> inputs, Callback callback,
                  const SynchronizerOptions& options = {});

  std::vector<InputStatus> inputs() const;

  /// The topics that hold the sets up: those with no message in the last `max_age`, and those whose
  /// stamps trail another's by more than that.
  std::vector<std::string> stale_inputs(Duration max_age) const;
};

template <GeneratedMessage... Ts>
class [[nodiscard]] Synchronizer : public RawSynchronizer {
 public:
  using Topics = std::array<std::string, sizeof...(Ts)>;
  using Callback = std::function<void(const Ts&...)>;

  Synchronizer() = default;
  Synchronizer(Node& node, const Topics& topics, Callback callback,
               const SynchronizerOptions& options = {})
      : Synchronizer(node, topics, std::move(callback), options, std::index_sequence_for<Ts...>()) {
  }

 private:
  template <std::size_t... Is>
  Synchronizer(Node& node, const Topics& topics, Callback callback,
               const SynchronizerOptions& options, std::index_sequence<Is...> /*indices*/)
      : RawSynchronizer(
            node, {Input::of<Ts>(topics[Is])...},
            [callback = std::move(callback)](std::span<const Sample> set) {
              callback(object_of<Ts>(set[Is])...);
            },
            options) {}
};

}  // namespace rozen

#pragma once

// What publishers and subscriptions have in common.

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "rozen/endpoint_type.hpp"
#include "rozen/entity.hpp"
#include "rozen/payload.hpp"

namespace rozen {

struct MessageInfo {
  Gid publisher{};
  /// Counts from 1 for each publisher. It is 0, like `publisher` and `source_time`, if the message
  /// came without a readable attachment.
  std::int64_t sequence = 0;
  Time source_time{};
  Time receive_time{};
};

/// One received message. Copies share its contents.
struct Sample {
  Payload payload{};
  /// The message as a C++ object of `codec`'s type, which a typed subscription hands out.
  std::shared_ptr<const void> object{};
  const Codec* codec = nullptr;
  std::size_t size = 0;  ///< As CDR, even if it was never encoded.
  MessageInfo info{};
};

/// The message of a sample from a subscription to `T`.
template <class T>
const T& object_of(const Sample& sample) {
  return *static_cast<const T*>(sample.object.get());
}

enum class EventKind {
  Matched,           ///< An endpoint at the other end came or went.
  IncompatibleType,  ///< One has another type or hash, so no data flows.
  IncompatibleQos,   ///< The publisher offers less than the subscription asks. Data still flows.
  MessageLost,       ///< Sequence numbers show a gap.
  DeadlineMissed,
  Liveliness,  ///< A publisher let its lease run out, or came back.
};

struct Event {
  EventKind kind = EventKind::Matched;
  /// For `Matched` and `Liveliness`, how many endpoints are matched or alive now. For the others,
  /// the total so far.
  std::int64_t count = 0;
  /// The change in `count` since the last event of this kind.
  std::int64_t change = 0;
  std::string detail{};
};

/// Runs on the executor. If that falls far behind, events of a kind merge into one.
using EventCallback = std::function<void(const Event&)>;

}  // namespace rozen

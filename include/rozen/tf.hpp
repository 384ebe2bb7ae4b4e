#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/clock.hpp"
#include "rozen/error.hpp"
#include "rozen/geometry_msgs/msg/transform_stamped.hpp"
#include "rozen/handle.hpp"
#include "rozen/transform.hpp"

namespace rozen {
class Node;
}

namespace rozen::tf {

using geometry_msgs::msg::TransformStamped;

class BufferCore;

/// As the time of a lookup: the newest at which all links on the way are known.
inline constexpr Time latest{};

enum class Cause {
  UnknownFrame,
  NotConnected,  ///< The two frames are in different trees.
  Stale,         ///< A link's newest transform is from before the time.
  TooOld,        ///< The time is from before a link's oldest transform.
  Loop,
};

/// Why a lookup failed. Its code is `NotFound`.
class LookupError : public Error {
 public:
  explicit LookupError(const std::string& message) : Error(ErrorCode::NotFound, message) {}

  Cause cause = Cause::UnknownFrame;
  /// The unknown frame, the root of the source's tree, or the child of the link at fault.
  std::string frame;
  /// The root of the target's tree, or the parent of that link.
  std::string parent;
  /// By how much a link misses the time.
  Duration gap{};
};

struct BufferOptions {
  /// How much of its past each link keeps, counted from its own newest stamp.
  Duration history = std::chrono::seconds(10);
  /// Past this, frames that have been silent for `history` make room, or else new ones are refused.
  std::size_t most_frames = 10'000;
  /// Of all links together. Past this, the fullest link loses the older half of its past.
  std::size_t most_transforms = 1'000'000;
  /// Log what `add` refuses, and a frame that keeps changing its parent.
  bool warn_of_faults = true;
};

struct FrameInfo {
  std::string name{};
  std::string parent{};  ///< The newest. Empty for a root.
  bool is_static = false;
  // Zero for a root and for a static frame.
  Time oldest{};
  Time newest{};
};

/// The transforms of one child frame that `add` has passed over.
struct Refusal {
  std::string frame{};
  std::uint64_t count = 0;
  std::string reason{};  ///< The last one's.
};

/// Where frames are, and were. Thread-safe; copies are the same buffer.
///
/// A frame's name is any text of 1 to 255 bytes. A leading `/` is no part of it.
class Buffer {
 public:
  Buffer() : Buffer(BufferOptions{}) {}
  explicit Buffer(const BufferOptions& options);

  /// In any order of time. A static transform holds at all times. Throws `BadValue` for one that is
  /// malformed or older than the history, and `LimitExceeded` if there is no room for its frames.
  void set(const TransformStamped& transform, bool is_static = false);
  /// Takes a message of `/tf` or `/tf_static`, in the order of sending. What `set` would throw for
  /// is counted and logged. A link whose stamps go back, and stay there for a second, starts anew.
  void add(std::span<const TransformStamped> transforms, bool is_static = false);
  /// Forgets all but the static transforms.
  void clear();

  /// The transform that takes coordinates in `source` to `target`, which is also the pose of
  /// `source` in `target`. Waits up to `timeout` of real time, and then throws `LookupError`.
  TransformStamped lookup(std::string_view target, std::string_view source, Time time = latest,
                          Duration timeout = {}) const;
  /// From where `source` was at one time to where `target` was at another, given that `fixed` did
  /// not move.
  TransformStamped lookup(std::string_view target, Time target_time, std::string_view source,
                          Time source_time, std::string_view fixed, Duration timeout = {}) const;

  /// Whether the same `lookup` would succeed.
  bool can_transform(std::string_view target, std::string_view source, Time time = latest,
                     Duration timeout = {}) const;
  bool can_transform(std::string_view target, Time target_time, std::string_view source,
                     Time source_time, std::string_view fixed, Duration timeout = {}) const;

  /// A `PointStamped`, `PoseStamped`, `Vector3Stamped` or `QuaternionStamped`, in `target` at the
  /// time of its header.
  template <class Stamped>
  Stamped transform(const Stamped& stamped, std::string_view target, Duration timeout = {}) const {
    const auto& [header, value] = stamped;
    const TransformStamped way = lookup(target, header.frame_id, from_stamp(header.stamp), timeout);
    return {way.header, tf::apply(way.transform, value)};
  }

  /// Both are sorted by name.
  std::vector<FrameInfo> frames() const;
  std::vector<Refusal> refusals() const;

  /// For an event loop: calls `wake` once, after the next change. That is on any thread, so it must
  /// not block or call into rozen.
  void when_changed(std::function<void()> wake) const;

  BufferCore& contents() const;

 private:
  std::shared_ptr<BufferCore> contents_;
};

/// A buffer that `/tf` and `/tf_static` fill, with no executor. It is cleared when the node's time
/// jumps. Once it or its node is closed, lookups throw `Closed`.
class [[nodiscard]] Listener : public Buffer, public Handle {
 public:
  explicit Listener(Node& node, const BufferOptions& options = {});
};

/// Sends transforms on `/tf`. Thread-safe.
class [[nodiscard]] Broadcaster : public Handle {
 public:
  Broadcaster() = default;
  explicit Broadcaster(Node& node) : Broadcaster(node, false) {}

  /// Throws `BadValue`, and sends none of them, if a buffer would refuse one as malformed.
  void send(std::span<const TransformStamped> transforms);
  void send(const TransformStamped& transform) { send(std::span(&transform, 1)); }

 protected:
  Broadcaster(Node& node, bool is_static);
};

/// Keeps the newest transform of each child frame on `/tf_static`, for as long as it is open.
class [[nodiscard]] StaticBroadcaster : public Broadcaster {
 public:
  StaticBroadcaster() = default;
  explicit StaticBroadcaster(Node& node) : Broadcaster(node, true) {}
};

}  // namespace rozen::tf

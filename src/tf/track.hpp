#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "rozen/qos.hpp"
#include "rozen/transform.hpp"

namespace rozen::tf {

struct Frame;

/// Where a frame was at one time.
struct Placement {
  Time stamp;
  const Frame* parent;
  Transform transform;
};

/// One frame's placements, in order of time, one for each stamp.
class Track {
 public:
  std::span<const Placement> all() const { return std::span(placements_).subspan(dropped_); }
  std::size_t size() const { return all().size(); }
  bool empty() const { return placements_.empty(); }
  const Placement& oldest() const { return placements_[dropped_]; }
  const Placement& newest() const { return placements_.back(); }

  /// The last one at or before `time`, or else the oldest. The track is not empty.
  const Placement* find(Time time) const {
    const Placement* const first = &oldest();
    const Placement* const last = &newest();
    if (time >= last->stamp) return last;
    if (time <= first->stamp) return first;
    if (time >= last[-1].stamp) return last - 1;
    // Most links come at a steady rate.
    const double share = static_cast<double>((time - first->stamp).count()) /
                         static_cast<double>((last->stamp - first->stamp).count());
    const Placement* const guess =
        first + static_cast<std::ptrdiff_t>(share * static_cast<double>(last - first));
    if (guess->stamp <= time && time < guess[1].stamp) return guess;
    return std::ranges::upper_bound(first, last, time, {}, &Placement::stamp) - 1;
  }

  /// Replaces one with the same stamp.
  void insert(const Placement& placement);
  void drop_oldest(std::size_t count);

 private:
  std::vector<Placement> placements_;
  /// How many at the front are gone. They are erased in bulk.
  std::size_t dropped_ = 0;
};

/// A frame, and the link to its parent.
struct Frame {
  /// Whether the link is known at that time.
  bool covers(Time time) const {
    return !track.empty() &&
           (is_static || (time <= track.newest().stamp && time >= track.oldest().stamp));
  }

  std::string_view name;
  Track track;
  bool is_static = false;
  /// How many placements have it as their parent.
  mutable std::size_t uses = 0;

  // The marks of the route that came by last.
  mutable std::uint64_t visit = 0;
  mutable std::size_t depth = 0;

  /// The earliest stamp since the link last moved on, if any came.
  std::optional<Time> behind_since;
};

}  // namespace rozen::tf

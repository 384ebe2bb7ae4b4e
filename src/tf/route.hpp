#pragma once

#include <expected>

#include "tf/tree.hpp"

namespace rozen::tf {

/// A lookup at one time. The names are plain.
struct Query {
  std::string_view target;
  std::string_view source;
  Time time;
};

struct Answer {
  Time time;
  Transform transform;
};

/// Why a query has no answer. It points into the tree.
struct Failure {
  Cause cause;
  /// As in `LookupError`.
  std::string_view frame;
  std::string_view parent{};
  Duration gap{};
  /// The time that the link misses.
  Time time{};
  /// For the latest time: the link whose past does not reach back to the stale one's.
  const Frame* other = nullptr;
};

/// Finds the links between two frames of a tree, and what they come to.
class RouteFinder {
 public:
  explicit RouteFinder(const Tree& tree) : tree_(tree) {}

  std::expected<Answer, Failure> answer(const Query& query);

 private:
  struct Hop {
    const Frame* frame;
    const Placement* placement;
  };

  /// Climbs from both frames until the ways meet. Unless `is_strict`, a link that is unknown at
  /// `time` counts with its nearest parent, and so does one that is part of a loop.
  template <bool is_strict>
  bool connect(const Frame& target, const Frame& source, Time time);
  /// The moving link on the route whose newest stamp is the earliest, if any.
  const Frame* slowest_link() const;
  Transform transform_at(Time time) const;
  Failure disconnection() const;
  Failure failure_at(const Frame& target, const Frame& source, Time time);

  const Tree& tree_;
  std::uint64_t visit_ = 0;

  // Of the last `connect`.
  /// From the source up to where the ways meet, and then likewise from the target.
  std::vector<Hop> hops_;
  std::size_t source_hops_ = 0;
  const Frame* source_top_ = nullptr;
  const Frame* target_top_ = nullptr;
  const Frame* loop_ = nullptr;
};

}  // namespace rozen::tf

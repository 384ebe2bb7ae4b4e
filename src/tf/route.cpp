#include "tf/route.hpp"

#include "tf/interpolation.hpp"

namespace rozen::tf {
namespace {

/// Across a change of parent there is nothing to interpolate, so the earlier one holds.
Transform link_at(const Frame& frame, const Placement* from, Time time) {
  if (frame.is_static || from->stamp == time || from[1].parent != from->parent)
    return from->transform;
  return between(from->transform, from[1].transform,
                 static_cast<double>((time - from->stamp).count()) /
                     static_cast<double>((from[1].stamp - from->stamp).count()));
}

}  // namespace

template <bool is_strict>
bool RouteFinder::connect(const Frame& target, const Frame& source, Time time) {
  const std::uint64_t from_source = ++visit_;
  const std::uint64_t from_target = ++visit_;
  hops_.clear();
  // Returns the first frame that is marked already, or null at the top.
  const auto climb = [&](const Frame*& frame, std::uint64_t mark) -> const Frame* {
    while (frame->visit < from_source) {
      frame->visit = mark;
      frame->depth = hops_.size();
      if (is_strict ? !frame->covers(time) : frame->track.empty()) return nullptr;
      const Placement* const placement = frame->track.find(time);
      hops_.push_back({frame, placement});
      frame = placement->parent;
    }
    return frame;
  };

  loop_ = climb(source_top_ = &source, from_source);
  const auto target_hops = std::ssize(hops_);
  const Frame* const meeting = climb(target_top_ = &target, from_target);
  if (meeting == nullptr) return false;
  if (meeting->visit == from_target) {
    loop_ = meeting;
    return false;
  }
  // Each way round a loop would give another answer.
  if (is_strict && loop_ != nullptr && meeting->depth > loop_->depth) return false;
  source_hops_ = meeting->depth;
  hops_.erase(hops_.begin() + static_cast<std::ptrdiff_t>(source_hops_),
              hops_.begin() + target_hops);
  return true;
}

const Frame* RouteFinder::slowest_link() const {
  const Frame* slowest = nullptr;
  Time earliest = Time::max();
  for (const Hop& hop : hops_) {
    // A static link has the stamp 0, and tf2 passes over any link that has.
    if (const Time stamp = hop.placement->stamp; stamp != latest && stamp < earliest) {
      earliest = stamp;
      slowest = hop.frame;
    }
  }
  return slowest;
}

Transform RouteFinder::transform_at(Time time) const {
  const auto chain = [time](std::span<const Hop> hops) {
    Transform sum = link_at(*hops.front().frame, hops.front().placement, time);
    for (const Hop& hop : hops.subspan(1))
      sum = apply(link_at(*hop.frame, hop.placement, time), sum);
    return sum;
  };
  const auto up = std::span(hops_).first(source_hops_);
  const auto down = std::span(hops_).subspan(source_hops_);
  if (down.empty()) return chain(up);
  const Transform back = inverse(chain(down));
  return up.empty() ? back : apply(back, chain(up));
}

Failure RouteFinder::disconnection() const {
  if (loop_ == nullptr) return {Cause::NotConnected, source_top_->name, target_top_->name};
  return {Cause::Loop, loop_->name, hops_[loop_->depth].placement->parent->name};
}

Failure RouteFinder::failure_at(const Frame& target, const Frame& source, Time time) {
  if (loop_ != nullptr || !connect<false>(target, source, time)) return disconnection();
  Failure worst{Cause::Stale, {}};
  for (const auto& [frame, placement] : hops_) {
    const Duration gap = std::chrono::abs(time - placement->stamp);
    if (frame->covers(time) || gap <= worst.gap) continue;
    worst = {time > placement->stamp ? Cause::Stale : Cause::TooOld, frame->name,
             placement->parent->name, gap, time};
  }
  return worst;
}

std::expected<Answer, Failure> RouteFinder::answer(const Query& query) {
  const Frame* const target = tree_.find(query.target);
  const Frame* const source = tree_.find(query.source);
  if (target == source && query.target == query.source) {
    const bool has_stamp = query.time == latest && source != nullptr && !source->track.empty();
    return Answer{has_stamp ? source->track.newest().stamp : query.time, {}};
  }
  if (target == nullptr || source == nullptr)
    return std::unexpected(Failure{Cause::UnknownFrame, target ? query.source : query.target});

  Time time = query.time;
  const Frame* slowest = nullptr;
  if (time == latest) {
    if (!connect<false>(*target, *source, Time::max())) return std::unexpected(disconnection());
    slowest = slowest_link();
    if (slowest != nullptr) time = slowest->track.newest().stamp;
  }
  if (connect<true>(*target, *source, time)) return Answer{time, transform_at(time)};

  const Failure failure = failure_at(*target, *source, time);
  if (slowest == nullptr || failure.cause != Cause::TooOld) return std::unexpected(failure);
  // The link that chose the time is at fault, and not the one that has moved on.
  return std::unexpected(Failure{Cause::Stale, slowest->name, slowest->track.newest().parent->name,
                                 failure.gap, time + failure.gap, tree_.find(failure.frame)});
}

}  // namespace rozen::tf

#include "tf/track.hpp"

namespace rozen::tf {

void Track::insert(const Placement& placement) {
  ++placement.parent->uses;
  if (empty() || placement.stamp > newest().stamp) return placements_.push_back(placement);
  const auto position = placements_.begin() + (find(placement.stamp) - placements_.data());
  if (position->stamp == placement.stamp) {
    --position->parent->uses;
    *position = placement;
  } else {
    placements_.insert(position + (position->stamp < placement.stamp ? 1 : 0), placement);
  }
}

void Track::drop_oldest(std::size_t count) {
  for (const Placement& dropped : all().first(count)) --dropped.parent->uses;
  dropped_ += count;
  if (dropped_ <= size() / 2) return;
  placements_.erase(placements_.begin(), placements_.end() - std::ssize(all()));
  dropped_ = 0;
  if (placements_.capacity() > 4 * placements_.size()) placements_.shrink_to_fit();
}

}  // namespace rozen::tf

#include "endpoint/misfits.hpp"

#include "graph/mismatch.hpp"
#include "wire/dds_bridge.hpp"

namespace rozen::endpoint {

std::shared_ptr<const Misfits> Misfits::watch(const ContextCore& context, const Entity& own) {
  if (!context.format.is_ros2dds) return nullptr;
  auto misfits = std::make_shared<Misfits>();
  misfits->listening_ =
      context.graph->listen(own.name, [&self = *misfits, own](const Entity& other, bool present) {
        if (other.kind == graph::opposite_of(own.kind) &&
            graph::key_difference(own, other) != graph::KeyDifference::None)
          self.note(other, present);
      });
  return misfits;
}

void Misfits::note(const Entity& misfit, bool present) {
  if (wire::is_behind_dds_bridge(misfit)) {
    behind_bridges_ += present ? 1 : -1;
    return;
  }
  // A token's end can overtake the last messages, so entries go only for room.
  constexpr std::size_t most_gids = 4096;
  const std::lock_guard lock(mutex_);
  if (present) {
    gids_.insert(misfit.gid);
    any_known_by_gid_ = true;
  } else if (gids_.size() > most_gids) {
    gids_.erase(misfit.gid);
  }
}

bool Misfits::may_have_sent(const MessageInfo& info) const {
  // What a bridge sends has no time, and no GID that the graph knows.
  if (info.source_time == Time()) return any_behind_bridge();
  if (!any_known_by_gid_) return false;
  const std::lock_guard lock(mutex_);
  return gids_.contains(info.publisher);
}

}  // namespace rozen::endpoint

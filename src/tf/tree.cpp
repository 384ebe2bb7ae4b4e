#include "tf/tree.hpp"

#include <xxhash.h>

#include <ranges>

#include "support/report.hpp"
#include "tf/rules.hpp"

namespace rozen::tf {
namespace {

using namespace std::chrono_literals;

BufferOptions checked(BufferOptions options) {
  if (options.history < 0s || options.most_frames < 2 || options.most_transforms == 0) {
    fail(ErrorCode::InvalidArgument,
         "a tf buffer needs a history from 0 up, and room for two frames and one transform");
  }
  // No two stamps are further apart, and taking this from one cannot overflow.
  options.history = std::min<Duration>(options.history, std::chrono::years(140));
  return options;
}

/// Whether the link's stamps have gone back for good: a recording has looped, a clock was set, or
/// one stamp was far in the future. A second of them tells that from a late message.
bool has_restarted(Frame& frame, Time stamp) {
  if (frame.is_static || frame.track.empty() || stamp >= frame.track.newest().stamp) {
    frame.behind_since.reset();
    return false;
  }
  frame.behind_since = std::min(stamp, frame.behind_since.value_or(stamp));
  return stamp - *frame.behind_since >= 1s;
}

/// Whether the frame goes back to a parent that it left within the last second.
bool wavers(const Frame& frame, const Placement& next) {
  if (frame.track.empty() || frame.track.newest().parent == next.parent) return false;
  for (const Placement& earlier : frame.track.all() | std::views::reverse) {
    if (next.stamp - earlier.stamp > 1s) break;
    if (earlier.parent == next.parent) return true;
  }
  return false;
}

}  // namespace

Tree::Tree(const BufferOptions& options) : options_(checked(options)) {}

Tree::Outcome Tree::insert(const TransformStamped& transform, bool is_static, bool is_stream) {
  if (std::string flaw = flaw_of(transform); !flaw.empty())
    return {ErrorCode::BadValue, std::move(flaw)};
  const std::string_view parent_name = plain_name(transform.header.frame_id);
  const std::string_view child_name = plain_name(transform.child_frame_id);
  const Time stamp = from_stamp(transform.header.stamp);
  if (!make_room_for(parent_name, child_name, stamp)) {
    return {ErrorCode::LimitExceeded,
            formatted("the buffer has its most_frames, {}", options_.most_frames)};
  }

  Outcome outcome;
  Frame& child = frame(child_name);
  if (is_static != child.is_static && !child.track.empty()) {
    outcome.remark =
        "it comes both as a static and as a moving frame, and each wipes out the other";
  } else if (is_stream && has_restarted(child, stamp)) {
    outcome.remark = formatted("its stamps went back by {} s, so its past is forgotten",
                               seconds_text(child.track.newest().stamp - stamp));
  }
  if (is_static || !outcome.remark.empty()) forget_past(child);
  child.is_static = is_static;
  if (!child.track.empty() && stamp < child.track.newest().stamp - options_.history) {
    return {ErrorCode::BadValue,
            formatted("it is {} s older than the newest, and the history is {} s",
                      seconds_text(child.track.newest().stamp - stamp),
                      seconds_text(options_.history))};
  }

  const bool keeps_parent =
      !child.track.empty() && child.track.newest().parent->name == parent_name;
  const Placement placement{is_static ? Time() : stamp,
                            keeps_parent ? child.track.newest().parent : &frame(parent_name),
                            normalised(transform.transform)};
  if (is_stream && wavers(child, placement)) {
    outcome.remark = formatted("it has two parents, {} and {}", quoted_name(parent_name),
                               quoted_name(child.track.newest().parent->name));
  }
  place(child, placement);
  return outcome;
}

void Tree::place(Frame& child, const Placement& placement) {
  Track& track = child.track;
  placements_ -= track.size();
  track.insert(placement);
  const Time horizon = track.newest().stamp - options_.history;
  while (track.oldest().stamp < horizon) track.drop_oldest(1);
  placements_ += track.size();

  // Each link keeps its newest, however low the bound.
  if (placements_ <= std::max(options_.most_transforms, frames_.size())) return;
  const auto size_of = [](const auto& entry) { return entry.second.track.size(); };
  Track& fullest = std::ranges::max_element(frames_, {}, size_of)->second.track;
  placements_ -= fullest.size() / 2;
  fullest.drop_oldest(fullest.size() / 2);
}

const Frame* Tree::find(std::string_view name) const {
  const Frame*& last = found_last_[XXH3_64bits(name.data(), name.size()) % found_last_.size()];
  if (last != nullptr && last->name == name) return last;
  const auto found = frames_.find(name);
  return found == frames_.end() ? nullptr : last = &found->second;
}

Frame& Tree::frame(std::string_view name) {
  if (const Frame* const found = find(name)) return const_cast<Frame&>(*found);
  auto& [key, made] = *frames_.try_emplace(std::string(name)).first;
  made.name = key;
  return made;
}

bool Tree::make_room_for(std::string_view parent, std::string_view child, Time stamp) {
  const auto fits = [&] {
    return frames_.size() + 2 <= options_.most_frames ||
           frames_.size() + !find(parent) + !find(child) <= options_.most_frames;
  };
  if (fits()) return true;
  // A flood of new frames must not cost a sweep each.
  if (refusals_until_sweep_ != 0) {
    --refusals_until_sweep_;
    return false;
  }
  forget_links_before(stamp - options_.history);
  if (fits()) return true;
  refusals_until_sweep_ = frames_.size() / 100;
  return false;
}

void Tree::forget_past(Frame& frame) {
  placements_ -= frame.track.size();
  frame.track.drop_oldest(frame.track.size());
  frame.behind_since.reset();
}

void Tree::forget_links_before(Time time) {
  for (Frame& frame : frames_ | std::views::values) {
    if (!frame.is_static && !frame.track.empty() && frame.track.newest().stamp < time)
      forget_past(frame);
  }
  found_last_ = {};
  std::erase_if(frames_, [](const auto& entry) {
    return entry.second.track.empty() && entry.second.uses == 0;
  });
}

void Tree::clear() { forget_links_before(Time::max()); }

}  // namespace rozen::tf

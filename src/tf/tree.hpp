#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "rozen/tf.hpp"
#include "tf/track.hpp"

namespace rozen::tf {

/// All frames with their pasts, within the bounds of the options.
class Tree {
 public:
  explicit Tree(const BufferOptions& options);

  /// Null if it is unknown. A frame stays where it is until the tree next changes.
  const Frame* find(std::string_view name) const;
  const auto& frames() const { return frames_; }
  const BufferOptions& options() const { return options_; }

  struct Outcome {
    /// Set if the transform was not taken.
    std::optional<ErrorCode> refusal{};
    /// Why not, or else what is wrong with the link. Mostly empty.
    std::string remark{};
  };
  /// With `is_stream`, transforms come in the order of their making.
  Outcome insert(const TransformStamped& transform, bool is_static, bool is_stream);
  /// Forgets all but the static links.
  void clear();

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Frame& frame(std::string_view name);
  bool make_room_for(std::string_view parent, std::string_view child, Time stamp);
  void place(Frame& child, const Placement& placement);
  void forget_past(Frame& frame);
  /// Forgets the moving links that ended before `time`, and the frames that no link holds.
  void forget_links_before(Time time);

  const BufferOptions options_;
  std::unordered_map<std::string, Frame, NameHash, std::equal_to<>> frames_;
  /// By a quick hash of the name. The map alone would take half of a short lookup's time.
  mutable std::array<const Frame*, 512> found_last_{};
  std::size_t placements_ = 0;
  std::size_t refusals_until_sweep_ = 0;
};

}  // namespace rozen::tf

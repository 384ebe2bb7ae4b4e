#pragma once

#include "inspect/diagnosis.hpp"
#include "inspect/tap.hpp"
#include "rozen/tf.hpp"
#include "support/clock.hpp"

namespace rozen::inspect {

struct FrameReport {
  tf::FrameInfo frame;
  std::size_t depth = 0;
  /// The nodes that send the link to its parent.
  std::vector<std::string> publishers{};
  // Only of a moving link.
  std::optional<double> rate{};  ///< As received, in Hz.
  std::optional<Duration> age{};
};

/// What one publisher says of a frame's parent.
struct ParentClaim {
  std::string parent;
  Gid publisher;
  std::string node;
  bool is_static;
  /// Numbers of messages, in the order of arrival.
  std::uint64_t first_message;
  std::uint64_t last_message = 0;
  Time first_heard;
  Time last_heard{};
  std::size_t count = 0;
};

/// Hears a robot's transforms, and who sends them, while the inspector spins.
class FrameSurvey {
 public:
  /// Of `tf` and `tf_static` in that namespace.
  FrameSurvey(Inspector& inspector, std::string_view ns);
  FrameSurvey(const FrameSurvey&) = delete;

  const tf::Buffer& buffer() const { return buffer_; }
  /// By `/clock`, if that speaks.
  Time now() const;

  /// Spins until it has heard for `duration`, and up to two seconds more while a link seems to be
  /// missing.
  void listen(Duration duration);
  /// Each tree from its root, a frame before its children. A loop starts at any of its frames.
  std::vector<FrameReport> frames() const;
  std::vector<Finding> findings() const;
  /// Throws `NotFound`, with the reason, if no frame was heard of.
  void require_frames() const;

  /// Nothing if only static links make it up.
  std::optional<Duration> age_of(const tf::TransformStamped& transform) const;
  /// Which link holds the transform back, if it is more than a second old; else empty.
  std::string staleness_of(const tf::TransformStamped& transform) const;

 private:
  Tap tap(const std::string& topic, bool is_static);
  void hear(const Sample& sample, const std::string& topic, bool is_static);
  std::string node_of(const std::string& topic, const Gid& publisher) const;
  bool is_whole() const;

  Inspector& inspector_;
  const SteadyTime start_ = SteadyClock::now();
  tf::Buffer buffer_{{.warn_of_faults = false}};
  std::map<std::string, std::vector<ParentClaim>, std::less<>> claims_;
  std::uint64_t messages_ = 0;
  std::optional<Time> simulated_time_;
  Tap moving_;
  Tap static_;
  std::optional<Tap> clock_;
};

}  // namespace rozen::inspect

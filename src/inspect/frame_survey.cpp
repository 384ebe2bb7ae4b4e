#include "inspect/frame_survey.hpp"

#include <algorithm>
#include <ranges>

#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "rozen/tf2_msgs/msg/tf_message.hpp"
#include "support/report.hpp"
#include "tf/rules.hpp"

namespace rozen::inspect {
namespace {

using namespace std::chrono_literals;
using tf2_msgs::msg::TFMessage;
using Tick = rosgraph_msgs::msg::Clock;

constexpr std::size_t most_claims = 16;

std::string topic_in(std::string_view ns, std::string_view name) {
  return Inspector::resolve(formatted("{}{}{}", ns, ns.ends_with('/') ? "" : "/", name));
}

/// Sorted frames, as each tree is drawn.
std::vector<FrameReport> in_tree_order(const std::vector<tf::FrameInfo>& frames) {
  std::multimap<std::string_view, const tf::FrameInfo*> children;
  for (const tf::FrameInfo& frame : frames | std::views::reverse)
    children.emplace(frame.parent, &frame);

  std::vector<FrameReport> ordered;
  std::set<const tf::FrameInfo*> drawn;
  const auto draw = [&](const tf::FrameInfo& top) {
    std::vector<std::pair<const tf::FrameInfo*, std::size_t>> waiting{{&top, 0}};
    while (!waiting.empty()) {
      const auto [frame, depth] = waiting.back();
      waiting.pop_back();
      if (!drawn.insert(frame).second) continue;
      ordered.push_back({*frame, depth});
      for (auto [child, end] = children.equal_range(frame->name); child != end; ++child)
        waiting.emplace_back(child->second, depth + 1);
    }
  };
  // A former parent that is left with no child is no tree.
  for (const tf::FrameInfo& frame : frames) {
    if (frame.parent.empty() && children.contains(frame.name)) draw(frame);
  }
  for (const tf::FrameInfo& frame : frames) {
    if (frame.parent.empty() || drawn.contains(&frame)) continue;
    // It has no root, so climbing ends in a loop.
    const tf::FrameInfo* top = &frame;
    for (std::set<const tf::FrameInfo*> passed; passed.insert(top).second;)
      top = &*std::ranges::lower_bound(frames, top->parent, {}, &tf::FrameInfo::name);
    draw(*top);
  }
  return ordered;
}

}  // namespace

FrameSurvey::FrameSurvey(Inspector& inspector, std::string_view ns)
    : inspector_(inspector),
      moving_(tap(topic_in(ns, "tf"), false)),
      static_(tap(topic_in(ns, "tf_static"), true)) {
  if (inspector.others("/clock", EntityKind::Publisher).empty()) return;
  clock_.emplace(inspector, "/clock",
                 TapOptions{.type = std::string(Message<Tick>::name), .needs_layout = false},
                 [this](const Sample& sample, const TextCodec*) {
                   const Time time = from_stamp(decode<Tick>(sample.payload).clock);
                   if (simulated_time_ && time < *simulated_time_) buffer_.clear();
                   simulated_time_ = time;
                 });
}

Tap FrameSurvey::tap(const std::string& topic, bool is_static) {
  // As a listener does, whatever the publishers offer.
  const QosChoice qos{.durability = is_static ? Durability::TransientLocal : Durability::Volatile};
  return {inspector_,
          topic,
          {.type = std::string(Message<TFMessage>::name), .needs_layout = false, .qos = qos},
          [this, topic, is_static](const Sample& sample, const TextCodec*) {
            hear(sample, topic, is_static);
          }};
}

void FrameSurvey::hear(const Sample& sample, const std::string& topic, bool is_static) {
  const auto transforms = decode<TFMessage>(sample.payload).transforms;
  buffer_.add(transforms, is_static);
  ++messages_;
  const MessageInfo& info = sample.info;
  for (const tf::TransformStamped& transform : transforms) {
    const std::string child(tf::plain_name(transform.child_frame_id));
    const std::string_view parent = tf::plain_name(transform.header.frame_id);
    const bool has_room =
        claims_.size() < tf::BufferOptions().most_frames || claims_.contains(child);
    if (!has_room || !tf::flaw_of(transform).empty()) continue;

    std::vector<ParentClaim>& claims = claims_[child];
    // A static broadcaster's new message takes the place of its last.
    std::erase_if(claims, [&](const ParentClaim& claim) {
      return claim.is_static && claim.publisher == info.publisher &&
             claim.last_message != messages_;
    });
    auto claim = std::ranges::find_if(claims, [&](const ParentClaim& known) {
      return known.parent == parent && known.publisher == info.publisher &&
             known.is_static == is_static;
    });
    if (claim == claims.end()) {
      if (claims.size() == most_claims) claims.erase(claims.begin());
      claim = claims.insert(claims.end(), {.parent = std::string(parent),
                                           .publisher = info.publisher,
                                           .node = node_of(topic, info.publisher),
                                           .is_static = is_static,
                                           .first_message = messages_,
                                           .first_heard = info.receive_time});
    }
    claim->last_message = messages_;
    claim->last_heard = info.receive_time;
    ++claim->count;
  }
}

std::string FrameSurvey::node_of(const std::string& topic, const Gid& publisher) const {
  const std::vector<Entity> publishers = inspector_.others(topic, EntityKind::Publisher);
  const auto found = std::ranges::find(publishers, publisher, &Entity::gid);
  return found == publishers.end() ? "an unannounced publisher" : found->node();
}

Time FrameSurvey::now() const { return simulated_time_.value_or(std::chrono::system_clock::now()); }

bool FrameSurvey::is_whole() const {
  const auto is_top = [](const FrameReport& report) { return report.depth == 0; };
  return std::ranges::count_if(in_tree_order(buffer_.frames()), is_top) == 1 &&
         static_.statistics().received >=
             inspector_.others(static_.topic(), EntityKind::Publisher).size();
}

void FrameSurvey::listen(Duration duration) {
  const auto heard = [&] { return SteadyClock::now() - start_; };
  inspector_.spin_for(duration - heard());
  while (heard() < duration + 2s && !inspector_.is_interrupted() && !is_whole())
    inspector_.spin_for(50ms);
}

void FrameSurvey::require_frames() const {
  if (!buffer_.frames().empty() || !buffer_.refusals().empty()) return;
  fail(ErrorCode::NotFound, "no transform came: {}", moving_.explain_silence());
}

std::vector<FrameReport> FrameSurvey::frames() const {
  std::vector<FrameReport> reports = in_tree_order(buffer_.frames());
  for (FrameReport& report : reports) {
    const tf::FrameInfo& frame = report.frame;
    const auto claims = claims_.find(frame.name);
    if (frame.parent.empty() || claims == claims_.end()) continue;
    if (!frame.is_static) report.age = now() - frame.newest;
    for (const ParentClaim& claim : claims->second) {
      if (claim.parent != frame.parent) continue;
      if (!std::ranges::contains(report.publishers, claim.node))
        report.publishers.push_back(claim.node);
      const double span = to_seconds(claim.last_heard - claim.first_heard);
      if (!frame.is_static && span > 0)
        report.rate = report.rate.value_or(0) + static_cast<double>(claim.count - 1) / span;
    }
  }
  return reports;
}

std::optional<Duration> FrameSurvey::age_of(const tf::TransformStamped& transform) const {
  const Time stamp = from_stamp(transform.header.stamp);
  return stamp == tf::latest ? std::nullopt : std::optional(now() - stamp);
}

std::string FrameSurvey::staleness_of(const tf::TransformStamped& transform) const try {
  if (age_of(transform) > 1s)
    buffer_.lookup(transform.header.frame_id, transform.child_frame_id, now());
  return "";
} catch (const tf::LookupError& error) {
  return formatted("the link {} is stale by {:.1f} s", tf::link_name(error.parent, error.frame),
                   to_seconds(error.gap));
}

}  // namespace rozen::inspect

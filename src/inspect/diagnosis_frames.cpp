// Whether the frames make one tree, in which each link has one source.

#include <algorithm>
#include <list>

#include "inspect/diagnosis_exam.hpp"
#include "inspect/frame_survey.hpp"
#include "support/report.hpp"
#include "tf/rules.hpp"

namespace rozen::inspect {
namespace {

using diagnosis::listed;
using diagnosis::Names;
using tf::quoted_name;

/// Whether both hold at once. One after the other is a handover, as when a thing is picked up.
bool overlap(const ParentClaim& one, const ParentClaim& other) {
  return one.is_static || other.is_static ||
         (one.first_message <= other.last_message && other.first_message <= one.last_message);
}

std::optional<Finding> judge(const std::string& frame, const std::vector<ParentClaim>& claims) {
  Names parents;
  Names senders;
  for (const ParentClaim& one : claims) {
    const std::string sender = one.node + (one.is_static ? " (static)" : "");
    for (const ParentClaim& other : claims) {
      if (&one == &other || !overlap(one, other)) continue;
      if (one.parent != other.parent) {
        parents.insert(formatted("{} from {}", quoted_name(one.parent), sender));
      } else if (!one.is_static || !other.is_static) {
        senders.insert(sender);
      }
    }
  }
  if (!parents.empty()) {
    return Finding{
        "tf_two_parents", frame,
        formatted("the frame {} has more than one parent: {}", quoted_name(frame), listed(parents)),
        "A frame has one parent, so lookups flip between these. Turn one off, or have it "
        "send the inverse transform or one to the frame's root"};
  }
  if (senders.empty()) return std::nullopt;
  return Finding{"tf_two_publishers", frame,
                 formatted("the parent of {} is sent by more than one publisher: {}",
                           quoted_name(frame), listed(senders)),
                 "Unless they agree, the frame jumps between them. Turn one off", false};
}

}  // namespace

std::vector<Finding> FrameSurvey::findings() const {
  std::vector<Finding> found;
  for (const auto& [frame, claims] : claims_) {
    if (auto finding = judge(frame, claims)) found.push_back(std::move(*finding));
  }
  for (const tf::Refusal& refusal : buffer_.refusals()) {
    found.push_back({"tf_bad_transform", refusal.frame,
                     formatted("listeners refuse transforms of {} ({} so far): {}",
                               refusal.frame.empty() ? "some frames" : quoted_name(refusal.frame),
                               refusal.count, refusal.reason),
                     formatted("Correct the node that sends them: `rozen topic echo {}` shows them",
                               moving_.topic())});
  }

  Names roots;
  for (const FrameReport& report : frames()) {
    const tf::FrameInfo& frame = report.frame;
    if (report.depth != 0) continue;
    if (frame.parent.empty()) {
      roots.insert(quoted_name(frame.name));
    } else {
      found.push_back(
          {"tf_loop", frame.name,
           formatted("the link {} closes a loop", tf::link_name(frame.parent, frame.name)),
           "Lookups through a loop fail. `rozen tf tree` shows its links: remove one, or "
           "swap its two frames"});
    }
  }
  if (roots.size() > 1) {
    found.push_back(
        {"tf_split", moving_.topic(),
         formatted("the frames make {} trees, whose roots are {}", roots.size(), listed(roots)),
         "Lookups between them fail. Start the node that sends the missing link, or "
         "correct a frame's name: `rozen tf tree` shows them all",
         false});
  }
  return found;
}

void diagnosis::check_frames(Exam& exam) {
  Names namespaces;
  for (const Channel* channel : exam.channels) {
    const std::size_t last_part = channel->name.rfind('/') + 1;
    const std::string_view name = std::string_view(channel->name).substr(last_part);
    const auto sends_frames = [](const Entity* publisher) {
      return publisher->type == "tf2_msgs/msg/TFMessage";
    };
    if ((name == "tf" || name == "tf_static") &&
        std::ranges::any_of(channel->offering, sends_frames))
      namespaces.insert(channel->name.substr(0, last_part));
  }
  // All hear at once.
  std::list<FrameSurvey> surveys;
  for (const std::string& ns : namespaces) try {
      surveys.emplace_back(exam.inspector, ns);
    } catch (const Error& error) {
      // The graph may hold names that ROS would refuse.
      if (error.code() != ErrorCode::InvalidArgument) throw;
    }
  for (FrameSurvey& survey : surveys) {
    survey.listen(answer_timeout);
    exam.findings.append_range(survey.findings());
  }
}

}  // namespace rozen::inspect

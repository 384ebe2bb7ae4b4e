// Whether messages come on the topic that was asked about. It listens without a token: a Lyrical
// publisher makes a copy for each subscription that it has ever seen.

#include <algorithm>
#include <mutex>

#include "endpoint/context_core.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "wire/buffer_group.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect::diagnosis {
namespace {

/// Thread-safe.
class Arrivals {
 public:
  void note(const std::optional<wire::Attachment>& attachment) {
    const Time now = std::chrono::system_clock::now();
    const std::lock_guard lock(mutex_);
    ++count_;
    if (!attachment || attachment->source_time <= Time()) return;
    const Duration lead = attachment->source_time - now;
    Duration& most = leads_.try_emplace(attachment->gid, lead).first->second;
    most = std::max(most, lead);
  }

  std::size_t count() const {
    const std::lock_guard lock(mutex_);
    return count_;
  }

  /// For each publisher, the most that a message's time was ahead of its arrival.
  std::map<Gid, Duration> leads() const {
    const std::lock_guard lock(mutex_);
    return leads_;
  }

 private:
  mutable std::mutex mutex_;
  std::size_t count_ = 0;
  std::map<Gid, Duration> leads_;
};

bool is_latched(const Entity* publisher) { return wire::is_latched(publisher->qos); }

/// A buffer-aware publisher writes nothing that others can hear until its group has a member.
bool is_audible(const Entity& publisher, const Channel& topic) {
  return !wire::is_buffer_aware(publisher) ||
         std::ranges::any_of(topic.using_it,
                             [](const Entity* user) { return wire::is_in_buffer_group(*user); });
}

void listen(Exam& exam, const Channel& topic, Duration patience) {
  endpoint::ContextCore& context = exam.inspector.link().shared();
  const auto arrivals = std::make_shared<Arrivals>();
  const auto note = [arrivals, format = &context.format](transport::Incoming&& message) {
    arrivals->note(message.attachment ? format->read_attachment(*message.attachment)
                                      : std::nullopt);
  };
  std::vector<std::unique_ptr<transport::Declaration>> subscribers;
  for (const auto& [key, sides] : topic.by_key) {
    if (sides.offering.empty()) continue;
    subscribers.push_back(std::ranges::any_of(sides.offering, is_latched)
                              ? context.session.subscribe_with_history(key, 1, false, note)
                              : context.session.subscribe(key, note));
    subscribers.push_back(context.session.subscribe(wire::group_key_of(key), note));
  }

  const auto offsets = [&] {
    std::map<std::string, Duration> found;
    const auto leads = arrivals->leads();
    for (const Entity* publisher : topic.offering) {
      const auto lead = leads.find(publisher->gid);
      // A kept message is as old as it likes.
      if (lead != leads.end() && (lead->second > Duration::zero() || !is_latched(publisher)))
        found[publisher->session] = lead->second;
    }
    return found;
  };
  // One late message does not prove a late clock.
  const auto has_heard_enough = [&] {
    constexpr std::size_t enough = 5;
    const auto is_late = [](const auto& entry) { return entry.second < -clock_tolerance; };
    return arrivals->count() >= enough ||
           (arrivals->count() != 0 && std::ranges::none_of(offsets(), is_late));
  };
  poll_until(exam.inspector, has_heard_enough, patience);
  exam.clock_offsets = offsets();
  if (arrivals->count() != 0) return;
  exam.findings.push_back(
      {"silent", topic.name,
       formatted("no message came from {} within {} s", listed(nodes_of(topic.offering)),
                 to_seconds(patience)),
       "It may publish only on events or while it has subscribers, or be an inactive lifecycle "
       "node: see its log. An access rule that denies put looks the same",
       false});
}

}  // namespace

void check_traffic(Exam& exam, Duration patience) {
  for (const Channel* channel : exam.channels) {
    const auto audible = [&](const Entity* publisher) { return is_audible(*publisher, *channel); };
    if (channel->is_topic() && !channel->is_action &&
        std::ranges::any_of(channel->offering, audible))
      listen(exam, *channel, patience);
  }
}

}  // namespace rozen::inspect::diagnosis

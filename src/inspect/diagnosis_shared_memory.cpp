// Shared memory that is turned on and cannot be used.

#include <algorithm>

#include "inspect/diagnosis_exam.hpp"
#include "support/report.hpp"
#include "transport/address.hpp"

namespace rozen::inspect::diagnosis {
namespace {

void check_this_machine(Exam& exam) {
  const std::string obstacle = transport::shared_memory_obstacle(exam.inspector.link().options);
  if (obstacle.empty()) return;
  const std::size_t stop = obstacle.find(". ");
  exam.findings.push_back(
      {"shared_memory", "this machine",
       formatted("shared memory is turned on, but {}. rozen nodes then use the network; other "
                 "nodes may lose large messages",
                 obstacle.substr(0, stop)),
       obstacle.substr(stop + 2), false});
}

/// Peers on one host, of which one has shared memory and their link does not.
void check_peers(Exam& exam, const Channel& channel) {
  const auto shares = [](const auto& entry) { return entry.second.shares_memory; };
  Names sharing;
  Names others;
  const auto compare = [&](const Names& sessions, const Names& partners) {
    for (const std::string& id : sessions) {
      const auto report = exam.reports.find(id);
      if (report == exam.reports.end() || std::ranges::none_of(report->second.neighbours, shares))
        continue;
      for (const std::string& other : partners) {
        const auto* link = exam.link(id, other);
        if (link == nullptr || link->shares_memory || !transport::is_loopback(link->address))
          continue;
        sharing.insert(id);
        others.insert(other);
      }
    }
  };
  compare(sessions_of(channel.offering), sessions_of(channel.using_it));
  compare(sessions_of(channel.using_it), sessions_of(channel.offering));
  if (sharing.empty()) return;
  exam.findings.push_back(
      {"shared_memory", channel.name,
       formatted("shared memory is on in {}, but messages to or from {} use the network",
                 listed(exam.nodes_of(sharing)), listed(exam.nodes_of(others))),
       "Turn it on at both ends, and give them one user, one /dev/shm and the same Zenoh release",
       false});
}

}  // namespace

void check_shared_memory(Exam& exam) {
  check_this_machine(exam);
  // In a whole graph it is normal that only some nodes have it.
  if (exam.asked.empty()) return;
  for (const Channel* channel : exam.channels) {
    if (channel->is_topic() && !channel->is_action) check_peers(exam, *channel);
  }
}

}  // namespace rozen::inspect::diagnosis

// Which sessions are linked, and how, as their admin spaces tell through the router.

#include <algorithm>
#include <mutex>

#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "support/report.hpp"
#include "transport/address.hpp"

namespace rozen::inspect::diagnosis {
namespace {

using transport::SelfReport;

/// For each session, the others that it should exchange data with, and on which names.
using Partners = std::map<std::string, std::map<std::string, Names>>;

Partners partners_in(const Exam& exam) {
  const auto sessions_of = [](const Endpoints& endpoints) {
    Names sessions;
    for (const Entity* endpoint : endpoints) sessions.insert(endpoint->session);
    return sessions;
  };
  Partners partners;
  for (const Channel* channel : exam.channels) {
    for (const auto& [key, sides] : channel->by_key) {
      const Names users = sessions_of(sides.using_it);
      for (const std::string& one : sessions_of(sides.offering)) {
        for (const std::string& other : users) {
          if (one == other) continue;
          partners[one][other].insert(channel->name);
          partners[other][one].insert(channel->name);
        }
      }
    }
  }
  return partners;
}

/// Of the routers, and of those sessions that are peers.
void fetch_reports(Exam& exam, const Partners& sessions) {
  struct Answers {
    std::mutex mutex;
    std::map<std::string, SelfReport> reports;
    std::atomic<std::size_t> open{0};
  };
  const auto answers = std::make_shared<Answers>();
  const transport::PlainSession session = plain_session(exam.inspector);
  const auto ask = [&](const std::string& id, const char* role) {
    ++answers->open;
    session.get(
        {transport::report_key(id, role), "", answer_timeout},
        [answers, role](transport::KeyedSample&& answer) {
          if (answer.kind != transport::KeyedSample::Kind::Put) return;
          auto report = transport::read_report(answer.payload);
          if (!report) return;
          report->role = role;
          const std::lock_guard lock(answers->mutex);
          answers->reports.emplace(report->id, *report);
        },
        [answers] { --answers->open; });
  };
  ask("*", "router");
  for (const auto& [id, others] : sessions) ask(id, "peer");
  poll_until(exam.inspector, [&] { return answers->open == 0; }, answer_timeout);
  const std::lock_guard lock(answers->mutex);
  for (const auto& [id, report] : answers->reports) exam.reports.insert_or_assign(id, report);
}

/// For each session, the routers that have it as a peer.
std::map<std::string, Names> routers_of_peers(const Exam& exam) {
  std::map<std::string, Names> routers;
  for (const auto& [id, report] : exam.reports) {
    for (const auto& [other, neighbour] : report.neighbours) {
      if (report.role == "peer" && neighbour.role == "router") routers[id].insert(other);
      if (report.role == "router" && neighbour.role == "peer") routers[other].insert(id);
    }
  }
  return routers;
}

/// Peers of the same routers with no link of their own. Two routers do relay for each other.
Partners unlinked(const Exam& exam, Partners partners) {
  auto routers = routers_of_peers(exam);
  for (auto& [session, others] : partners) {
    const std::string& one = session;
    std::erase_if(others, [&](const auto& entry) {
      const std::string& other = entry.first;
      const bool is_known = exam.reports.contains(one) || exam.reports.contains(other);
      return !is_known || routers[one].empty() || routers[one] != routers[other] ||
             exam.link(one, other) != nullptr;
    });
  }
  std::erase_if(partners, [](const auto& entry) { return entry.second.empty(); });
  return partners;
}

void report_unlinked(Exam& exam, Partners missing) {
  struct Island {
    Names sessions, names, locators;
  };
  // Blames the session that misses the most, then the next, and joins those that miss the same.
  std::map<Names, Island> islands;
  while (!missing.empty()) {
    const auto worst = missing.extract(std::ranges::max_element(
        missing, {}, [](const auto& entry) { return entry.second.size(); }));
    Names others;
    for (const auto& [other, names] : worst.mapped()) {
      others.insert(other);
      missing[other].erase(worst.key());
    }
    if (others.empty()) break;
    Island& island = islands[others];
    island.sessions.insert(worst.key());
    for (auto& [other, names] : worst.mapped()) island.names.merge(names);
    if (const auto report = exam.reports.find(worst.key()); report != exam.reports.end())
      island.locators.insert(report->second.locators.begin(), report->second.locators.end());
  }
  for (const auto& [others, island] : islands) {
    const Names nodes = exam.nodes_of(island.sessions);
    exam.findings.push_back(
        {"unlinked_peer", subject_of(nodes),
         formatted("no direct link joins {}{} to {}, and a ROS router does not relay between "
                   "peers, so nothing passes on {}",
                   listed(nodes),
                   island.locators.empty() ? "" : formatted(" (at {})", listed(island.locators)),
                   listed(exam.nodes_of(others)), listed(island.names)),
         "Start a node on another host as a client, with ZENOH_CONFIG_OVERRIDE='mode=\"client\"', "
         "or give that host a router. On one host, restart the node, with gossip on"});
  }
}

/// Peers on one host, of which one has shared memory and their link does not.
void report_unshared_links(Exam& exam, const Partners& partners) {
  Names sharing;
  Names others;
  for (const auto& [id, report] : exam.reports) {
    const auto shares = [](const auto& entry) { return entry.second.shares_memory; };
    if (!partners.contains(id) || std::ranges::none_of(report.neighbours, shares)) continue;
    for (const auto& [other, names] : partners.at(id)) {
      const SelfReport::Neighbour* link = exam.link(id, other);
      if (link == nullptr || link->shares_memory || !transport::is_loopback(link->address))
        continue;
      sharing.insert(id);
      others.insert(other);
    }
  }
  if (sharing.empty()) return;
  exam.findings.push_back(
      {"shared_memory", exam.asked,
       formatted("shared memory is on in {}, but messages to or from {} use the network",
                 listed(exam.nodes_of(sharing)), listed(exam.nodes_of(others))),
       "Turn it on at both ends, and give them one user, one /dev/shm and the same Zenoh release",
       false});
}

}  // namespace

void check_links(Exam& exam) {
  if (const std::string obstacle = transport::shared_memory_obstacle(exam.inspector.link().options);
      !obstacle.empty()) {
    const std::size_t stop = obstacle.find(". ");
    exam.findings.push_back(
        {"shared_memory", "this machine",
         formatted("shared memory is turned on, but {}. rozen nodes then use the network; other "
                   "nodes may lose large messages",
                   obstacle.substr(0, stop)),
         obstacle.substr(stop + 2), false});
  }

  const Partners partners = partners_in(exam);
  if (partners.empty()) return;
  fetch_reports(exam, partners);
  Partners missing = unlinked(exam, partners);
  if (!missing.empty()) {
    exam.inspector.spin_for(grace);
    // Of one that has left meanwhile, the old report must not count.
    Names present;
    for (const Entity& node : exam.inspector.nodes(true)) present.insert(node.session);
    fetch_reports(exam, missing);
    const auto has_left = [&](const auto& entry) { return !present.contains(entry.first); };
    std::erase_if(missing, has_left);
    for (auto& [id, others] : missing) std::erase_if(others, has_left);
    report_unlinked(exam, unlinked(exam, std::move(missing)));
  }
  // In a whole graph it is normal that only some nodes have it.
  if (!exam.asked.empty()) report_unshared_links(exam, partners);
}

}  // namespace rozen::inspect::diagnosis

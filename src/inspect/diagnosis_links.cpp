// Which sessions are linked, and how, as their admin spaces tell through the router.

#include <algorithm>
#include <mutex>

#include "inspect/diagnosis_exam.hpp"
#include "inspect/key_access.hpp"
#include "support/report.hpp"

namespace rozen::inspect::diagnosis {
namespace {

using transport::SelfReport;

/// For each session, the others that it should exchange data with, and on which names.
using Partners = std::map<std::string, std::map<std::string, Names>>;

Partners partners_in(const Exam& exam) {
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

/// The answers that come in time, each with the key that was asked.
std::multimap<std::string, transport::KeyedSample> ask(Inspector& inspector, const Names& keys) {
  struct Answers {
    std::mutex mutex;
    std::multimap<std::string, transport::KeyedSample> all;
    std::atomic<std::size_t> ended{0};
  };
  const auto answers = std::make_shared<Answers>();
  const transport::PlainSession session = plain_session(inspector);
  for (const std::string& key : keys) {
    session.get(
        {key, "", answer_timeout},
        [answers, key](transport::KeyedSample&& answer) {
          const std::lock_guard lock(answers->mutex);
          if (answer.kind == transport::KeyedSample::Kind::Put)
            answers->all.emplace(key, std::move(answer));
        },
        [answers] { ++answers->ended; });
  }
  poll_until(inspector, [&] { return answers->ended == keys.size(); }, answer_timeout);
  const std::lock_guard lock(answers->mutex);
  return answers->all;
}

/// Of the routers, and of those sessions that are peers.
void fetch_reports(Exam& exam, const Partners& sessions) {
  const std::string routers = transport::report_key("*", "router");
  Names keys{routers};
  for (const auto& [id, others] : sessions) keys.insert(transport::report_key(id, "peer"));
  for (const auto& [key, answer] : ask(exam.inspector, keys)) {
    auto report = transport::read_report(answer.payload);
    if (!report) continue;
    report->role = key == routers ? "router" : "peer";
    exam.reports.insert_or_assign(report->id, *report);
  }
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

/// Plain `zenohd` does relay. A sender then knows a route through the router to a key on which only
/// peers of that router listen.
void drop_relayed(Exam& exam, Partners& missing) {
  using Pair = std::pair<std::string, std::string>;
  auto routers = routers_of_peers(exam);
  std::set<Pair> covered;
  std::map<std::string, std::vector<Pair>> questions;
  Names keys;
  for (const Channel* channel : exam.channels) {
    for (const auto& [key, sides] : channel->by_key) {
      const Names receivers = sessions_of(sides.receivers());
      for (const std::string& sender : sessions_of(sides.senders())) {
        const auto is_fellow = [&](const std::string& id) {
          return routers[id] == routers[sender];
        };
        if (!missing.contains(sender) || !std::ranges::all_of(receivers, is_fellow)) continue;
        const std::string question = transport::route_key(sender, key, channel->is_topic());
        for (const std::string& receiver : receivers) {
          if (!missing[sender].contains(receiver) || !covered.emplace(sender, receiver).second)
            continue;
          questions[question].emplace_back(sender, receiver);
          keys.insert(question);
        }
      }
    }
  }
  for (const auto& [key, answer] : ask(exam.inspector, keys)) {
    if (answer.key != key || !transport::leads_to_router(answer.payload)) continue;
    for (const auto& [one, other] : questions[key]) {
      missing[one].erase(other);
      missing[other].erase(one);
    }
  }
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
         formatted("no direct link joins {}{} to {}, and the router does not relay between "
                   "peers, so nothing passes on {}",
                   listed(nodes),
                   island.locators.empty() ? "" : formatted(" (at {})", listed(island.locators)),
                   listed(exam.nodes_of(others)), listed(island.names)),
         "Start a node on another host as a client, with ZENOH_CONFIG_OVERRIDE='mode=\"client\"', "
         "or give that host a router. On one host, restart the node, with gossip on"});
  }
}

}  // namespace

void check_links(Exam& exam) {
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
    missing = unlinked(exam, std::move(missing));
    drop_relayed(exam, missing);
    report_unlinked(exam, std::move(missing));
  }
}

}  // namespace rozen::inspect::diagnosis

#include "access/audit.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "access/example_key.hpp"
#include "access/observed.hpp"
#include "access/rule_set.hpp"
#include "inspect/diagnosis_exam.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/config_text.hpp"
#include "wire/buffer_group.hpp"
#include "wire/key_format.hpp"
#include "wire/qos.hpp"

namespace rozen::access {
namespace {

using inspect::Finding;
using inspect::diagnosis::listed;
using nlohmann::json;
using Party = RuleSet::Party;

struct Harm {
  Purpose purpose;
  const char* code;
  const char* effect;
  bool blocks = true;
};

constexpr std::array harms{
    Harm{Purpose::Route, "route_blocked", "nothing gets through"},
    Harm{Purpose::BufferGroup, "buffer_group_blocked",
         "no image, point cloud or other buffer message of a Lyrical publisher arrives"},
    Harm{Purpose::BufferCopy, "buffer_copy_blocked",
         "no buffer message reaches a Lyrical subscription that accepts any backend", false},
    Harm{Purpose::History, "history_blocked", "a late subscription gets no latched message"},
    Harm{Purpose::Signals, "signals_blocked",
         "rozen's liveliness leases run out, and its keep-all publishers do not wait for a full "
         "queue",
         false}};

bool passes(const Party& party, Activity activity, const Passage& passage, const std::string& key) {
  // A router answers these itself.
  if (passage.message == "declare_liveliness_subscriber" && activity != passage.sender) return true;
  return party.may(passage.flow(activity), passage.message, key + std::string(passage.example));
}

std::vector<const Passage*> denied(const Party& party, Activity activity, Purpose purpose,
                                   const std::string& key) {
  std::vector<const Passage*> found;
  for (const Passage& passage : passages) {
    if (passage.concerns(activity) && passage.purpose == purpose &&
        !passes(party, activity, passage, key)) {
      found.push_back(&passage);
    }
  }
  return found;
}

std::string describe(const Passage& passage, Activity activity) {
  return formatted("{} {} on <key>{}", passage.flow(activity), passage.message, passage.suffix);
}

std::string all_of(const Names& names) {
  return join(std::vector(names.begin(), names.end()), "; ");
}

/// What one party's rules do by halves.
class PartyAudit {
 public:
  PartyAudit(const Party& party, std::uint32_t domain) : party_(party), domain_(domain) {}

  void report(std::vector<Finding>& findings) && {
    Names parts;
    for (const std::string& key : party_.keys()) parts.insert(data_part(key));
    for (const std::string& part : parts) examine(part);
    report_graph(findings);
    for (const auto& [id, gap] : gaps_) {
      const auto& [harm, activity] = id;
      findings.push_back(
          {harm->code, party_.name,
           formatted("it may {} {}, but {}", to_string(activity), listed(gap.keys), harm->effect),
           "Allow " + all_of(gap.passages), harm->blocks});
    }
    for (const auto& [activity, leak] : leaks_) {
      findings.push_back(
          {"leak", party_.name,
           formatted("it may not {} {}, but the same data passes as buffer messages or history",
                     to_string(activity), listed(leak.keys)),
           "Deny " + all_of(leak.passages)});
    }
    if (idle_.empty()) return;
    findings.push_back({"matches_nothing", party_.name,
                        formatted("no topic or service has a key like {}", listed(idle_)),
                        "A key is <domain>/<name>/<type>/<hash>, so write 0/chatter/*/*"});
  }

 private:
  struct Flaw {
    Names keys, passages;
  };

  void examine(const std::string& part) {
    const auto key = example_key(part, domain_);
    if (!key) {
      if (parse_integer<std::uint32_t>(split(part, '/').front())) idle_.insert(part);
      return;
    }
    for (const Activity activity : activities) {
      if (key->contains(is_of_topic(activity) ? "::srv::" : "::msg::")) continue;
      if (denied(party_, activity, Purpose::Data, *key).empty()) {
        domains_.insert(wire::rmw_zenoh_format().parse_data_key(*key)->domain.value_or(domain_));
        find_gaps(activity, part, *key);
      } else if (is_of_topic(activity)) {
        find_leaks(activity, part, *key);
      }
    }
  }

  void find_gaps(Activity activity, const std::string& part, const std::string& key) {
    for (const Harm& harm : harms) {
      for (const Passage* passage : denied(party_, activity, harm.purpose, key)) {
        Flaw& gap = gaps_[{&harm, activity}];
        gap.keys.insert(part);
        gap.passages.insert(describe(*passage, activity));
      }
    }
  }

  void find_leaks(Activity activity, const std::string& part, const std::string& key) {
    for (const Passage& passage : passages) {
      const bool is_copy =
          passage.purpose == Purpose::BufferGroup || passage.purpose == Purpose::BufferCopy;
      const bool holds_data =
          is_copy ? passage.message == "put"
                  : passage.purpose == Purpose::History && passage.message == "reply";
      if (!holds_data || !passes(party_, activity, passage, key)) continue;
      // A service's replies have that key too, but only history is asked for under it.
      if (!is_copy && !party_.may(activity == Activity::Subscribe ? "ingress" : "egress", "query",
                                  key + "/@adv/**"))
        continue;
      leaks_[activity].keys.insert(part);
      leaks_[activity].passages.insert(describe(passage, activity));
    }
  }

  void report_graph(std::vector<Finding>& findings) const {
    for (const std::uint32_t domain : domains_) {
      const std::string tokens = wire::rmw_zenoh_format().token_pattern(domain);
      const std::string token = wire::rmw_zenoh_format().format_token(
          {.domain = domain, .session = "a", .node_name = "any"});
      if (party_.may("ingress", "liveliness_token", token) &&
          party_.may("egress", "liveliness_token", token) &&
          party_.may("ingress", "declare_liveliness_subscriber", tokens) &&
          party_.may("ingress", "liveliness_query", tokens)) {
        continue;
      }
      findings.push_back(
          {"graph_blocked", party_.name,
           formatted(
               "it cannot see the graph of domain {}, or be seen in it, so services never become "
               "available and Lyrical publishers send no buffer messages",
               domain),
           formatted("Allow liveliness_token, liveliness_query and declare_liveliness_subscriber "
                     "on {}, both ways. `**` does not cover it",
                     tokens)});
    }
  }

  const Party& party_;
  const std::uint32_t domain_;
  std::set<std::uint32_t> domains_;
  std::map<std::pair<const Harm*, Activity>, Flaw> gaps_;
  std::map<Activity, Flaw> leaks_;
  Names idle_;
};

void report_endpoints(const RuleSet& rules, const std::vector<Entity>& endpoints,
                      std::vector<Finding>& findings) {
  if (rules.lets_strangers_in()) return;
  std::map<Activity, Names> refused;
  for (const Entity& endpoint : endpoints) {
    const Activity activity = activity_of(endpoint);
    const std::string key = wire::rmw_zenoh_format().data_key(endpoint);
    std::vector needs{Purpose::Data, Purpose::Route};
    if (wire::is_latched(endpoint.qos)) needs.push_back(Purpose::History);
    if (!endpoint.backends.empty()) needs.push_back(Purpose::BufferGroup);
    const auto may_have_it = [&](const Party& party) {
      return std::ranges::all_of(
          needs, [&](Purpose need) { return denied(party, activity, need, key).empty(); });
    };
    if (std::ranges::none_of(rules.parties(), may_have_it)) refused[activity].insert(endpoint.name);
  }
  for (const auto& [activity, names] : refused) {
    for (const std::string& name : names) {
      findings.push_back(
          {"denied", name,
           formatted("no subject may {} it as the running system does", to_string(activity)),
           "If that is not meant, allow it. `rozen acl policy` lists what is in use"});
    }
  }
}

/// Of a router. What the file leaves out is as in Zenoh.
bool introduces_peers(const json& scouting) {
  const json& gossip = scouting.at("gossip");
  const json& target = gossip.at("target");
  const json& own = target.is_object() ? target.value("router", json()) : target;
  return gossip.at("enabled") != false &&
         (own.is_null() || std::find(own.begin(), own.end(), "peer") != own.end());
}

void report_links(const json& config, const std::string& path, std::vector<Finding>& findings) {
  if (config.at("mode") == "peer" || config.at("mode") == "client") return;
  if (introduces_peers(config.at("scouting"))) {
    findings.push_back(
        {"peer_bypass", path,
         "the router tells peers where the others listen, and its rules do not touch what "
         "they then send each other directly",
         R"(Set scouting/gossip/target to {router: ["router"]}, and run nodes as clients)", false});
  }
  const json& subjects = config.at("access_control").at("subjects");
  const auto names_certificates = [](const json& subject) {
    return !subject.at("cert_common_names").is_null();
  };
  if (std::any_of(subjects.begin(), subjects.end(), names_certificates) &&
      config.at("transport/link/tls/enable_mtls") != true) {
    findings.push_back(
        {"no_mutual_tls", path,
         "subjects are told apart by certificate, but the router asks nobody for one",
         "Set transport/link/tls/enable_mtls, or give `rozen router` all three TLS files", false});
  }
}

}  // namespace

std::vector<Finding> audit(const std::string& path, std::uint32_t domain,
                           const std::vector<Entity>& endpoints) {
  const json config = json::parse(transport::read_config(
      path, {"mode", "scouting", "access_control", "transport/link/tls/enable_mtls"}));
  const json& section = config.at("access_control");
  if (section.at("enabled") != true) {
    return {{"no_access_control", path, "access control is not enabled, so everything passes",
             "Set access_control/enabled, or write rules with `rozen acl write`"}};
  }
  const RuleSet rules(section);
  std::vector<Finding> findings;
  if (rules.parties().empty() && !rules.lets_strangers_in()) {
    findings.push_back({"route_blocked", path, "no rule applies to anyone, so nothing gets through",
                        "List rules, subjects, and policies that join them"});
  }
  for (const Party& party : rules.parties()) PartyAudit(party, domain).report(findings);
  report_endpoints(rules, endpoints, findings);
  report_links(config, path, findings);
  std::ranges::stable_partition(findings, &Finding::blocks);
  return findings;
}

}  // namespace rozen::access

#include "access/rule_set.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "transport/key_expression.hpp"

namespace rozen::access {
namespace {

using nlohmann::json;

constexpr std::array traits{"interfaces", "cert_common_names", "usernames", "link_protocols",
                            "zids"};

/// Which traits the subject asks for, as bits; nothing if a link with the first of each of
/// `example`'s does not fit it.
std::optional<unsigned> fit(const json& subject, const json& example) {
  unsigned asked = 0;
  for (const char* trait : traits) {
    const json& wanted = subject.at(trait);
    asked = asked * 2 + (wanted.is_null() ? 0 : 1);
    if (wanted.is_null()) continue;
    const json& own = example.at(trait);
    if (own.is_null() || std::find(wanted.begin(), wanted.end(), own.front()) == wanted.end())
      return std::nullopt;
  }
  return asked;
}

}  // namespace

RuleSet::RuleSet(const json& section)
    : lets_strangers_in_(section.at("default_permission") == "allow") {
  const bool allows_by_default = lets_strangers_in_;
  for (const json& rule : section.at("rules")) {
    const json& flows = rule.at("flows");
    Rule& own = rules_[rule.at("id")];
    own = {.allows = rule.at("permission") == "allow",
           .flows = flows.is_null() ? Names{"egress", "ingress"} : flows.get<Names>(),
           .messages = rule.at("messages")};
    for (const std::string& key : rule.at("key_exprs").get<Names>()) {
      const std::size_t slash = key.rfind('/', key.find('*'));
      own.keys.emplace(slash == std::string::npos ? "" : key.substr(0, slash), key);
    }
  }
  // Zenoh then reads none of the three.
  if (rules_.empty() || section.at("policies").empty()) return;
  std::map<std::string, std::vector<const Rule*>> rules_by_subject;
  for (const json& policy : section.at("policies")) {
    for (const json& subject : policy.at("subjects")) {
      for (const json& id : policy.at("rules")) {
        if (const auto rule = rules_.find(id); rule != rules_.end())
          rules_by_subject[subject].push_back(&rule->second);
      }
    }
  }
  for (const json& example : section.at("subjects")) {
    // Subjects that ask one link for the same traits are one to Zenoh.
    std::map<unsigned, std::vector<const Rule*>> merged;
    for (const json& subject : section.at("subjects")) {
      const auto asked = fit(subject, example);
      if (!asked) continue;
      merged[*asked].append_range(rules_by_subject[subject.at("id")]);
      if (*asked == 0) lets_strangers_in_ = false;
    }
    Party& party = parties_.emplace_back();
    party.name = example.at("id");
    party.allows_by_default_ = allows_by_default;
    for (auto& [asked, rules] : merged) party.verdicts_.push_back(std::move(rules));
  }
}

bool RuleSet::Rule::covers(std::string_view key) const {
  for (std::size_t end = 0;; end = std::min(key.find('/', end + 1), key.size())) {
    const auto [first, last] = keys.equal_range(key.substr(0, end));
    const auto includes = [&](const auto& entry) { return transport::includes(entry.second, key); };
    if (std::any_of(first, last, includes)) return true;
    if (end == key.size()) return false;
  }
}

bool RuleSet::Party::may(std::string_view flow, std::string_view message,
                         std::string_view key) const {
  const auto says = [&](const std::vector<const Rule*>& rules, bool allows) {
    return std::ranges::any_of(rules, [&](const Rule* rule) {
      return rule->allows == allows && std::ranges::contains(rule->flows, flow) &&
             std::ranges::contains(rule->messages, message) && rule->covers(key);
    });
  };
  return std::ranges::any_of(verdicts_, [&](const auto& rules) {
    return !says(rules, false) && (allows_by_default_ || says(rules, true));
  });
}

Names RuleSet::Party::keys() const {
  Names all;
  for (const auto& rules : verdicts_) {
    for (const Rule* rule : rules) all.insert_range(std::views::values(rule->keys));
  }
  return all;
}

}  // namespace rozen::access

#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "access/policy.hpp"

namespace rozen::access {

/// A configuration's `access_control`, deciding as Zenoh does.
class RuleSet {
 public:
  struct Rule {
    bool allows;
    Names flows, messages;
    /// By the chunks before their first wildcard, so that a key is tried against few of them.
    std::multimap<std::string, std::string, std::less<>> keys{};

    bool covers(std::string_view key) const;
  };

  /// A link that fits one of the subjects.
  class Party {
   public:
    std::string name;

    bool may(std::string_view flow, std::string_view message, std::string_view key) const;
    /// The key expressions of all its rules.
    Names keys() const;

   private:
    friend RuleSet;

    bool allows_by_default_ = false;
    /// For each subject that it fits. Within one a denial wins, and between them a permission.
    std::vector<std::vector<const Rule*>> verdicts_;
  };

  /// Of a section that is enabled, and that Zenoh has taken.
  explicit RuleSet(const nlohmann::json& section);
  RuleSet(const RuleSet&) = delete;

  /// One for each subject.
  const std::vector<Party>& parties() const { return parties_; }
  /// Whether a link that fits no subject may do anything at all.
  bool lets_strangers_in() const { return lets_strangers_in_; }

 private:
  std::map<std::string, Rule> rules_;
  std::vector<Party> parties_;
  bool lets_strangers_in_;
};

}  // namespace rozen::access

#include "bag/selection.hpp"

#include <algorithm>
#include <regex>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/names.hpp"

namespace rozen::bag {
namespace {

std::function<bool(const std::string&)> matcher_for(const std::string& pattern) try {
  if (pattern.empty()) return [](const std::string&) { return false; };
  return [regex = std::regex(pattern)](const std::string& name) {
    // Matching may take stack for each character, and a file can hold any name.
    constexpr std::size_t longest = 1024;
    return std::regex_search(name.substr(0, longest), regex);
  };
} catch (const std::regex_error& error) {
  fail(ErrorCode::InvalidArgument, "'{}' is no regular expression: {}", pattern, error.what());
}

/// What comes before `marker` in the topic's name; empty if that is not in it.
std::string owner_of(const std::string& topic, std::string_view marker) {
  const std::size_t at = topic.rfind(marker);
  return topic.substr(0, at == std::string::npos ? 0 : at);
}

}  // namespace

std::string rooted(std::string_view topic) {
  return std::string(topic.starts_with('/') ? "" : "/").append(topic);
}

Time time_after(Time start, Duration offset) {
  return start + std::min(offset, Time::max() - std::max(start, Time()));
}

bool Choice::takes_any() const {
  return all || all_topics || all_services || all_actions || !regex.empty() || !topics.empty() ||
         !services.empty() || !actions.empty() || !types.empty();
}

Selection::Selection(Choice choice)
    : choice_(std::move(choice)),
      matches_(matcher_for(choice_.regex)),
      is_excluded_(matcher_for(choice_.excluded_regex)) {
  for (auto* names :
       {&choice_.topics, &choice_.services, &choice_.actions, &choice_.excluded_topics,
        &choice_.excluded_services, &choice_.excluded_actions}) {
    for (std::string& name : *names) name = rooted(name);
  }
  for (auto* types : {&choice_.types, &choice_.excluded_types}) {
    for (std::string& type : *types) type = canonical_type_name(type);
  }
}

bool Selection::names(std::string_view topic) const {
  return std::ranges::contains(choice_.topics, rooted(topic));
}

bool Selection::has(std::string_view topic, const std::string& type) const {
  using std::ranges::contains;
  const std::string name = rooted(topic);
  const std::string action = owner_of(name, "/_action/");
  const std::string service = action.empty() ? owner_of(name, "/_service_event") : "";
  const std::string& owner = !action.empty() ? action : !service.empty() ? service : name;
  if (contains(choice_.excluded_topics, name) || contains(choice_.excluded_services, service) ||
      contains(choice_.excluded_actions, action) || contains(choice_.excluded_types, type) ||
      is_excluded_(owner) || is_excluded_(name)) {
    return false;
  }
  if (choice_.all || names(name) || contains(choice_.services, service) ||
      contains(choice_.actions, action)) {
    return true;
  }
  if (wire::is_hidden(owner) && !choice_.hidden) return false;
  if (!action.empty() && choice_.all_actions) return true;
  if (!service.empty() && choice_.all_services) return true;
  if (choice_.all_topics && (owner == name || choice_.hidden)) return true;
  return matches_(owner) || matches_(std::string(topic)) || contains(choice_.types, type);
}

void Selection::require_topics(const std::vector<BagTopic>& recorded) const {
  std::vector<std::string> known;
  known.reserve(recorded.size());
  for (const BagTopic& topic : recorded) known.push_back(rooted(topic.name));
  for (const std::string& name : choice_.topics) {
    if (std::ranges::contains(known, name)) continue;
    fail(ErrorCode::NotFound, "the recording has no topic {}{}", name,
         known.empty() ? ", nor any other" : "; the nearest is " + nearest(name, known));
  }
}

std::vector<std::string> Selection::topics_of(const std::vector<BagTopic>& recorded) const {
  require_topics(recorded);
  std::vector<std::string> chosen;
  for (const BagTopic& topic : recorded) {
    if (has(topic.name, topic.type)) chosen.push_back(topic.name);
  }
  if (chosen.empty() && !recorded.empty())
    fail(ErrorCode::NotFound, "none of the recording's {} topics is chosen", recorded.size());
  return chosen;
}

}  // namespace rozen::bag

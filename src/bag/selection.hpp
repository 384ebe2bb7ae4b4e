#pragma once

#include <functional>
#include <string>
#include <vector>

#include "rozen/bag.hpp"

namespace rozen::bag {

/// With a leading slash, which people and some recordings leave out.
std::string rooted(std::string_view topic);

/// `offset` after `start`, or the end of time.
Time time_after(Time start, Duration offset);

/// As the flags of `ros2 bag`. A service stands for its events, and an action for its feedback,
/// status and events.
struct Choice {
  std::vector<std::string> topics{};
  std::vector<std::string> services{};
  std::vector<std::string> actions{};
  std::vector<std::string> types{};
  std::string regex{};
  /// Every topic, even a hidden one.
  bool all = false;
  bool all_topics = false;
  bool all_services = false;
  bool all_actions = false;
  /// Whether `all_topics`, `types` and `regex` take hidden topics.
  bool hidden = false;

  std::vector<std::string> excluded_topics{};
  std::vector<std::string> excluded_services{};
  std::vector<std::string> excluded_actions{};
  std::vector<std::string> excluded_types{};
  std::string excluded_regex{};

  /// Whether it takes anything at all.
  bool takes_any() const;
};

/// Tells which topics were chosen.
class Selection {
 public:
  /// Throws `InvalidArgument` for a regular expression or a type name that is wrong.
  explicit Selection(Choice choice);

  bool has(std::string_view topic, const std::string& type) const;
  /// Whether the topic was chosen by its very name.
  bool names(std::string_view topic) const;
  const Choice& choice() const { return choice_; }

  /// Throws `NotFound` if a topic that it names is not among these.
  void require_topics(const std::vector<BagTopic>& recorded) const;
  /// The names of those that it has. Throws `NotFound` likewise, and if that is none.
  std::vector<std::string> topics_of(const std::vector<BagTopic>& recorded) const;

 private:
  using Matcher = std::function<bool(const std::string&)>;

  Choice choice_;
  Matcher matches_;
  Matcher is_excluded_;
};

}  // namespace rozen::bag

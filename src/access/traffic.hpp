#pragma once

#include <array>
#include <string_view>

// All that passes between the two ends of a topic or service, in the words of Zenoh's access rules.
// Rules are written from this table, and checked against it.

namespace rozen::access {

enum class Activity { Publish, Subscribe, Serve, Call };
inline constexpr std::array activities{Activity::Publish, Activity::Subscribe, Activity::Serve,
                                       Activity::Call};

constexpr std::string_view to_string(Activity activity) {
  constexpr std::array<std::string_view, 4> verbs{"publish", "subscribe to", "serve", "call"};
  return verbs.at(static_cast<std::size_t>(activity));
}

constexpr bool is_of_topic(Activity activity) {
  return activity == Activity::Publish || activity == Activity::Subscribe;
}

/// What a message is needed for.
enum class Purpose {
  Data,   ///< The messages or requests themselves.
  Route,  ///< Declarations and replies, without which those are of no use.
  BufferGroup,
  BufferCopy,
  History,
  Signals,   ///< rozen's own.
  Presence,  ///< Nothing waits for it.
};

struct Passage {
  Activity sender;
  Purpose purpose;
  std::string_view message;
  /// What follows the data key in a rule, and in one such message.
  std::string_view suffix{};
  std::string_view example = suffix;

  constexpr bool concerns(Activity activity) const {
    return is_of_topic(activity) == is_of_topic(sender);
  }
  /// As the router sees its link to an end that does `activity`.
  constexpr std::string_view flow(Activity activity) const {
    return activity == sender ? "ingress" : "egress";
  }
};

inline constexpr auto passages = [] {
  using enum Activity;
  using enum Purpose;
  constexpr std::string_view publishers = "/@adv/pub/**";
  constexpr std::string_view publisher = "/@adv/pub/a/1/_";
  return std::to_array<Passage>({
      {Publish, Data, "put"},
      {Subscribe, Route, "declare_subscriber"},
      {Publish, BufferGroup, "put", "/_buf_cpu"},
      {Subscribe, BufferGroup, "declare_subscriber", "/_buf_cpu"},
      {Publish, BufferCopy, "put", "/_buf/*", "/_buf/a"},
      {Subscribe, BufferCopy, "declare_subscriber", "/_buf/*", "/_buf/a"},
      {Subscribe, History, "query", "/@adv/**"},
      {Publish, History, "reply"},
      {Publish, History, "declare_queryable", publishers, publisher},
      {Publish, History, "liveliness_token", publishers, publisher},
      {Subscribe, History, "declare_liveliness_subscriber", publishers},
      {Publish, History, "put", publishers, publisher},
      {Subscribe, History, "declare_subscriber", publishers},
      {Subscribe, Presence, "liveliness_token", "/@adv/sub/**"},
      {Publish, Signals, "put", "/@rozen/alive"},
      {Subscribe, Signals, "declare_subscriber", "/@rozen/alive"},
      {Subscribe, Signals, "liveliness_token", "/@rozen/full/*", "/@rozen/full/a"},
      {Publish, Signals, "declare_liveliness_subscriber", "/@rozen/full/*"},
      {Call, Data, "query"},
      {Serve, Route, "reply"},
      {Serve, Route, "declare_queryable"},
  });
}();

}  // namespace rozen::access

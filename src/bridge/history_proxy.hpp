#pragma once

#include <set>

#include "bridge/topic_queue.hpp"

namespace rozen::bridge {

/// Stands for a topic's latched publishers on the other side, each under its own Zenoh identity,
/// and passes requests for history on to them. The bridge keeps no copy, so none can be stale, and
/// a listener knows a message that it has had, through whichever bridge it comes again.
class HistoryProxy {
 public:
  /// Those of `Relay::history_prefix` that follow it, such as `<session>/<entity>/_`.
  using Sources = std::set<std::string, std::less<>>;

  explicit HistoryProxy(std::shared_ptr<TopicQueue> queue);

  /// Answers for the new ones, which are not announced yet.
  void serve(const Sources& sources);
  void announce();

 private:
  class Source;
  struct Served {
    std::shared_ptr<Source> source;
    Declared heartbeats, queryable, token{};
  };

  const std::shared_ptr<TopicQueue> queue_;
  std::map<std::string, Served> served_;
};

}  // namespace rozen::bridge

#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "rozen/topic.hpp"
#include "support/clock.hpp"

namespace rozen::endpoint {

class Inbox;

/// Delivers the messages of one key within a context, around Zenoh. Thread-safe.
class LocalTopic {
 public:
  /// First gives the inbox the newest `history` messages of each latched publisher.
  void add(std::shared_ptr<Inbox> inbox, std::size_t history);
  void remove(const Inbox& inbox);
  bool has_inboxes() const { return has_inboxes_.load(std::memory_order_relaxed); }

  /// Keeps a latched publisher's newest messages for later inboxes. Never waits for room.
  void deliver(Sample sample, const Qos& qos);
  void forget_history(const Gid& publisher);

  /// Waits until no keep-all inbox is full. False on timeout.
  bool wait_for_room(Duration timeout);

 private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<Inbox>> inboxes_;
  std::atomic<bool> has_inboxes_{false};
  std::map<Gid, std::deque<Sample>> histories_;
};

}  // namespace rozen::endpoint

#pragma once

#include <map>

#include "rozen/entity.hpp"
#include "support/clock.hpp"
#include "support/errands.hpp"

namespace rozen::transport {

/// Makes one server's sends that may block, in order for each client. A frozen client takes one
/// thread, and holds up no other. Thread-safe.
class ReplyLanes : public std::enable_shared_from_this<ReplyLanes> {
 public:
  explicit ReplyLanes(Errands errands) : errands_(std::move(errands)) {}

  bool is_busy(const Gid& client) const;
  /// Waits a moment for the send, so that on a healthy link what is published next comes after it.
  void send(const Gid& client, std::function<void()> send);

 private:
  struct Lane {
    std::deque<std::function<void()>> waiting;
    SteadyTime last_progress;
  };

  void drain(const Gid& client);

  const Errands errands_;
  mutable std::mutex mutex_;
  std::condition_variable drained_;
  std::map<Gid, Lane> lanes_;
};

}  // namespace rozen::transport

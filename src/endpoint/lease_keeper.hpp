#pragma once

#include "endpoint/context_core.hpp"
#include "endpoint/event_queue.hpp"
#include "endpoint/watchdog.hpp"

namespace rozen::endpoint {

/// Keeps up the lease of a publisher that has one: an automatic publisher's by itself, a manual
/// one's when it publishes or asserts. Thread-safe.
class LeaseKeeper {
 public:
  LeaseKeeper(ContextCore& context, const Entity& publisher, const std::string& key,
              EventQueue& events);
  LeaseKeeper(const LeaseKeeper&) = delete;
  ~LeaseKeeper();

  /// A message has gone out, which tells subscriptions as much as a heartbeat.
  void on_message();
  void assert_liveliness();

 private:
  void send_heartbeat();

  const wire::KeyFormat& format_;
  const Gid gid_;
  EventQueue& events_;
  const std::unique_ptr<transport::Sender> heartbeats_;
  std::atomic<bool> alive_{false};
  std::shared_ptr<Task> timer_;
  std::optional<Watchdog> watchdog_;
};

}  // namespace rozen::endpoint

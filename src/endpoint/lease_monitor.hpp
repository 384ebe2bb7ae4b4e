#pragma once

#include <map>

#include "endpoint/context_core.hpp"
#include "endpoint/event_queue.hpp"

namespace rozen::endpoint {

/// Reports which of a subscription's publishers are alive. Thread-safe.
///
/// A publisher with a lease must send a message or a heartbeat within it. rmw_zenoh sends no
/// heartbeats, so an automatic publisher is held to its lease only once it has sent one.
class LeaseMonitor : public std::enable_shared_from_this<LeaseMonitor> {
 public:
  /// Until `stop`, it uses `context` and `events`.
  static std::shared_ptr<LeaseMonitor> start(ContextCore& context, const std::string& key,
                                             EventQueue& events);
  void stop();

  void on_publisher(const Entity& publisher, bool present);
  void on_message(const Gid& publisher) { renew(publisher, false); }

  LeaseMonitor(ContextCore& context, std::string key, EventQueue& events)
      : context_(context),
        key_(std::move(key)),
        events_(events),
        task_(context.background_task()) {}

 private:
  struct Lease {
    std::string node;
    Duration length;
    SteadyTime renewed;
    bool enforced;
    bool alive = true;
  };

  void renew(const Gid& publisher, bool by_heartbeat);
  void schedule(const Lease& lease);
  void check();

  ContextCore& context_;
  const std::string key_;
  EventQueue& events_;
  const std::shared_ptr<Task> task_;
  std::unique_ptr<transport::Declaration> heartbeats_;  // Only the task sets it.
  std::mutex mutex_;
  std::map<Gid, Lease> leases_;
  bool stopped_ = false;
};

}  // namespace rozen::endpoint

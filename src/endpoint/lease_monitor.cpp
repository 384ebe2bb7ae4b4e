#include "endpoint/lease_monitor.hpp"

#include "wire/qos.hpp"

namespace rozen::endpoint {

std::shared_ptr<LeaseMonitor> LeaseMonitor::start(ContextCore& context, const std::string& key,
                                                  EventQueue& events) {
  auto monitor = std::make_shared<LeaseMonitor>(context, key, events);
  monitor->task_->start([monitor] {
    monitor->check();
    return 0;
  });
  return monitor;
}

void LeaseMonitor::stop() {
  task_->cancel();
  heartbeats_.reset();
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  leases_.clear();
}

void LeaseMonitor::on_publisher(const Entity& publisher, bool present) {
  const std::lock_guard lock(mutex_);
  if (stopped_) return;
  if (present) {
    const bool has_lease = wire::is_finite(publisher.qos.lease);
    leases_[publisher.gid] = {publisher.node(), publisher.qos.lease, SteadyClock::now(),
                              has_lease && publisher.qos.liveliness == Liveliness::ManualByTopic};
    events_.report(EventKind::Liveliness, 1, publisher.node());
    if (has_lease) task_->post();
  } else if (const auto gone = leases_.extract(publisher.gid); gone && gone.mapped().alive) {
    events_.report(EventKind::Liveliness, -1, publisher.node());
  }
}

void LeaseMonitor::renew(const Gid& publisher, bool by_heartbeat) {
  const std::lock_guard lock(mutex_);
  const auto found = leases_.find(publisher);
  if (found == leases_.end() || !wire::is_finite(found->second.length)) return;
  Lease& lease = found->second;
  const bool was_watched = lease.enforced && lease.alive;
  lease.renewed = SteadyClock::now();
  lease.enforced = lease.enforced || by_heartbeat;
  if (!std::exchange(lease.alive, true)) events_.report(EventKind::Liveliness, 1, lease.node);
  if (!was_watched) schedule(lease);
}

void LeaseMonitor::schedule(const Lease& lease) {
  if (!lease.enforced || !lease.alive) return;
  task_->post_at(deadline_after(lease.length - (SteadyClock::now() - lease.renewed)));
}

void LeaseMonitor::check() {
  // Not before a publisher has a lease: most never do.
  if (!heartbeats_) {
    heartbeats_ = context_.session.subscribe(
        wire::heartbeat_key(key_),
        [weak = weak_from_this(), &format = context_.format](const transport::Incoming& heartbeat) {
          const auto self = weak.lock();
          const auto attachment = format.read_attachment(heartbeat.attachment.value_or(Bytes()));
          if (self && attachment) self->renew(attachment->gid, true);
        });
  }
  const std::lock_guard lock(mutex_);
  for (auto& [publisher, lease] : leases_) {
    if (lease.enforced && lease.alive && SteadyClock::now() - lease.renewed >= lease.length) {
      lease.alive = false;
      events_.report(EventKind::Liveliness, -1, lease.node);
    }
    schedule(lease);
  }
}

}  // namespace rozen::endpoint

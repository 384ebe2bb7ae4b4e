#include "endpoint/lease_keeper.hpp"

namespace rozen::endpoint {

LeaseKeeper::LeaseKeeper(ContextCore& context, const Entity& publisher, const std::string& key,
                         EventQueue& events)
    : format_(context.format),
      gid_(publisher.gid),
      events_(events),
      heartbeats_(context.session.declare_sender(wire::heartbeat_key(key), {.reach_self = true})) {
  if (publisher.qos.liveliness == Liveliness::ManualByTopic) {
    watchdog_.emplace(context.background_task(), publisher.qos.lease, [this](std::int64_t) {
      if (alive_.exchange(false)) events_.report(EventKind::Liveliness, -1);
      return false;
    });
    on_message();
    return;
  }
  // Two heartbeats in a row may be late or lost.
  const Duration period = std::max<Duration>(publisher.qos.lease / 3, std::chrono::milliseconds(1));
  timer_ = context.background_task();
  timer_->start([this, period] {
    timer_->post_at(deadline_after(period));
    send_heartbeat();
    return 0;
  });
  timer_->post_at(deadline_after(period));
}

LeaseKeeper::~LeaseKeeper() {
  if (timer_) timer_->cancel();
}

void LeaseKeeper::on_message() {
  if (!watchdog_) return;
  watchdog_->feed();
  if (!alive_.exchange(true)) events_.report(EventKind::Liveliness, 1);
}

void LeaseKeeper::assert_liveliness() {
  on_message();
  send_heartbeat();
}

void LeaseKeeper::send_heartbeat() {
  wire::AttachmentBuffer buffer;
  heartbeats_->put({}, format_.write_attachment({.gid = gid_}, buffer));
}

}  // namespace rozen::endpoint

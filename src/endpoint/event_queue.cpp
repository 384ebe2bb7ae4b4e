#include "endpoint/event_queue.hpp"

#include <algorithm>

namespace rozen::endpoint {
namespace {

// Up to here events stay apart, so that a coming and a going do not cancel out unseen.
constexpr std::size_t most_separate_events = 64;

}  // namespace

EventQueue::EventQueue(std::shared_ptr<Group> group, EventCallback callback) {
  if (!callback) return;
  pending_ = std::make_shared<Pending>();
  task_ = std::make_shared<Task>(std::move(group));
  task_->start([pending = pending_, callback = std::move(callback)]() -> std::size_t {
    std::unique_lock lock(pending->mutex);
    if (pending->events.empty()) return 0;
    const Event event = std::move(pending->events.front());
    pending->events.pop_front();
    const std::size_t backlog = pending->events.size();
    lock.unlock();
    callback(event);
    return backlog;
  });
}

void EventQueue::report(EventKind kind, std::int64_t change, std::string detail) {
  if (!task_) return;
  {
    const std::lock_guard lock(pending_->mutex);
    auto& events = pending_->events;
    const Event event{kind, pending_->counts[kind] += change, change, std::move(detail)};
    const auto last = std::ranges::find(events.rbegin(), events.rend(), kind, &Event::kind);
    if (events.size() < most_separate_events || last == events.rend()) {
      events.push_back(event);
    } else {
      *last = {kind, event.count, last->change + change, event.detail};
    }
  }
  task_->post();
}

void EventQueue::close() {
  if (task_) task_->cancel();
}

}  // namespace rozen::endpoint

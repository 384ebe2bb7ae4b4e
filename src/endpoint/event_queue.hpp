#pragma once

#include <deque>

#include "endpoint/scheduler.hpp"
#include "rozen/topic.hpp"

namespace rozen::endpoint {

/// Carries an endpoint's events from any thread to its callback on the executor.
class EventQueue {
 public:
  /// Without a callback, events go nowhere.
  EventQueue(std::shared_ptr<Group> group, EventCallback callback);
  EventQueue(const EventQueue&) = delete;
  ~EventQueue() { close(); }

  bool is_heard() const { return task_ != nullptr; }
  void report(EventKind kind, std::int64_t change, std::string detail = {});
  /// Waits for a running callback, unless this is called from it.
  void close();

 private:
  struct Pending {
    std::mutex mutex;
    std::deque<Event> events;
    std::map<EventKind, std::int64_t> counts;
  };

  std::shared_ptr<Pending> pending_;
  std::shared_ptr<Task> task_;
};

}  // namespace rozen::endpoint

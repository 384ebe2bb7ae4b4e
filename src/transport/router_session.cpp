#include "transport/router_session.hpp"

#include <condition_variable>
#include <set>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/admin_space.hpp"
#include "transport/connection.hpp"

namespace rozen::transport {

/// Zenoh 1.7 aborts if a router closes while it is still removing a session that has just left, as
/// happens when a whole system is stopped at once. So a router first lets departures come to an
/// end.
class RouterSession::Departures {
 public:
  void note(std::string_view id, LinkChange change) {
    const std::lock_guard lock(mutex_);
    if (change == LinkChange::Leaving) {
      leaving_.emplace(id);
    } else {
      leaving_.erase(std::string(id));
    }
    changed_.notify_all();
  }

  void await_calm() {
    constexpr std::chrono::milliseconds calm{30};
    const SteadyTime give_up = deadline_after(std::chrono::seconds(2));
    std::unique_lock lock(mutex_);
    while (SteadyClock::now() < give_up) {
      if (changed_.wait_for(lock, calm) == std::cv_status::timeout && leaving_.empty()) return;
    }
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::string> leaving_;
};

RouterSession::RouterSession(const Config& config)
    : session_(config.open()), departures_(std::make_shared<Departures>()) {
  if (!session_) {
    const std::string reason = last_error();
    fail(ErrorCode::Transport, "cannot start a router on {}: {}",
         join(config.strings("listen/endpoints", "router"), ", "), reason);
  }
  watch_links(loan(), std::bind_front(&Departures::note, departures_));
}

RouterSession::~RouterSession() {
  departures_->await_calm();
  close_session(session_);
}

}  // namespace rozen::transport

#include "transport/router_links.hpp"

#include <condition_variable>
#include <set>

#include "support/report.hpp"
#include "transport/admin_space.hpp"
#include "transport/link_obstacle.hpp"

namespace rozen::transport {

class RouterLinks::Linked {
 public:
  void note(std::string_view id, LinkChange change) {
    const std::lock_guard lock(mutex_);
    if (change == LinkChange::RouterJoined && ids_.emplace(id).second) {
      log(LogLevel::Info, formatted("linked to the router {}", id));
    } else if (change == LinkChange::Left && ids_.erase(std::string(id)) != 0) {
      warn("lost the link to the router {}", id);
    }
    changed_.notify_all();
  }

  bool await(std::size_t count, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, stop, std::chrono::seconds(2),
                             [&] { return ids_.size() >= count; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::set<std::string> ids_;
};

RouterLinks::RouterLinks(const z_loaned_session_t* router, const Config& config)
    : linked_(std::make_shared<Linked>()) {
  watch_links(router, [weak = std::weak_ptr(linked_)](std::string_view id, LinkChange change) {
    if (const auto linked = weak.lock()) linked->note(id, change);
  });
  for (const std::string& id : linked_routers(router)) linked_->note(id, LinkChange::RouterJoined);

  const auto endpoints = config.strings("connect/endpoints", "router");
  if (endpoints.empty()) return;
  first_check_ = std::jthread([this, config, endpoints](const std::stop_token& stop) {
    if (linked_->await(endpoints.size(), stop)) return;
    for (const std::string& endpoint : endpoints) {
      if (stop.stop_requested()) return;
      if (const std::string reason = link_obstacle(config, endpoint); !reason.empty())
        warn("no link yet to the router at {}, which is tried again and again: {}", endpoint,
             reason);
    }
  });
}

}  // namespace rozen::transport

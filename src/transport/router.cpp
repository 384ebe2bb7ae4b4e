#include "rozen/router.hpp"

#include <algorithm>
#include <condition_variable>
#include <set>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "transport/admin_space.hpp"
#include "transport/connection.hpp"
#include "transport/router_config.hpp"
#include "transport/router_links.hpp"

namespace rozen {

namespace {

/// Zenoh 1.7 aborts if a router closes while it is still removing a session that has just left, as
/// happens when a whole system is stopped at once. So a router first lets departures come to an
/// end.
class Departures {
 public:
  void note(std::string_view id, transport::LinkChange change) {
    const std::lock_guard lock(mutex_);
    if (change == transport::LinkChange::Leaving) {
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

}  // namespace

struct Router::State {
  transport::SharedSession session;
  std::vector<std::string> endpoints;

  std::shared_ptr<Departures> departures = std::make_shared<Departures>();
  std::optional<transport::RouterLinks> links;

  ~State() {
    links.reset();
    if (session) departures->await_calm();
    transport::close_session(session);
  }
};

Router::Router(const RouterOptions& options) : state_(std::make_unique<State>()) {
  transport::Config config = transport::router_config(options);
  transport::configure_shared_memory(config, options.shared_memory, false);

  const auto requested = config.strings("listen/endpoints", "router");
  state_->session = config.open();
  if (!state_->session) {
    const std::string reason = transport::last_error();
    fail(ErrorCode::Transport, "cannot start a router on {}: {}", join(requested, ", "), reason);
  }
  transport::watch_links(state_->session->loan(),
                         std::bind_front(&Departures::note, state_->departures));
  state_->links.emplace(state_->session->loan(), config);
  state_->endpoints = transport::router_locators(state_->session->loan());
  // The user's configuration may have closed the admin space, which knows the real ports.
  if (state_->endpoints.empty()) state_->endpoints = requested;
  std::ranges::sort(state_->endpoints);
}

Router::Router(Router&&) noexcept = default;
Router& Router::operator=(Router&&) noexcept = default;
Router::~Router() = default;

const std::vector<std::string>& Router::endpoints() const { return state_->endpoints; }

bool Router::is_reachable_from_network() const {
  return !std::ranges::all_of(state_->endpoints, transport::is_local);
}

}  // namespace rozen

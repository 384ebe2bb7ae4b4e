#include "rozen/router.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "transport/admin_space.hpp"
#include "transport/connection.hpp"

namespace rozen {

struct Router::State {
  transport::SharedSession session;
  std::vector<std::string> endpoints;

  ~State() { transport::close_session(session); }
};

Router::Router(const RouterOptions& options) : state_(std::make_unique<State>()) {
  transport::Config config(transport::Role::Router, options.use_environment);
  config.set("mode", "\"router\"");
  if (!options.listen.empty()) config.set_endpoints("listen/endpoints", options.listen);
  if (!options.connect.empty()) config.set_endpoints("connect/endpoints", options.connect);
  transport::configure_shared_memory(config, options.shared_memory, false);

  const auto requested = config.strings("listen/endpoints", "router");
  state_->session = config.open();
  if (!state_->session) {
    const std::string reason = transport::last_error();
    fail(ErrorCode::Transport, "cannot start a router on {}: {}", join(requested, ", "), reason);
  }
  state_->endpoints = transport::router_locators(state_->session->loan());
  // The user's configuration may have closed the admin space, which knows the real ports.
  if (state_->endpoints.empty()) state_->endpoints = requested;
}

Router::Router(Router&&) noexcept = default;
Router& Router::operator=(Router&&) noexcept = default;
Router::~Router() = default;

const std::vector<std::string>& Router::endpoints() const { return state_->endpoints; }

bool Router::is_reachable_from_network() const {
  return !std::ranges::all_of(state_->endpoints, transport::is_loopback);
}

}  // namespace rozen

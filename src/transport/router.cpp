#include "rozen/router.hpp"

#include <algorithm>

#include "transport/address.hpp"
#include "transport/admin_space.hpp"
#include "transport/router_config.hpp"
#include "transport/router_links.hpp"
#include "transport/router_session.hpp"
#include "transport/shared_memory.hpp"

namespace rozen {

struct Router::State {
  explicit State(const transport::Config& config)
      : session(config), links(session.loan(), config) {}

  transport::RouterSession session;
  transport::RouterLinks links;
  std::vector<std::string> endpoints;
};

Router::Router(const RouterOptions& options) {
  transport::Config config = transport::router_config(options);
  transport::configure_shared_memory(config, options.shared_memory, false);

  state_ = std::make_unique<State>(config);
  state_->endpoints = transport::router_locators(state_->session.loan());
  // The user's configuration may have closed the admin space, which knows the real ports.
  if (state_->endpoints.empty()) state_->endpoints = config.strings("listen/endpoints", "router");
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

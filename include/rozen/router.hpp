#pragma once

#include <memory>
#include <string>
#include <vector>

namespace rozen {

struct RouterOptions {
  /// By default `tcp/localhost:7447`. Port 0 takes a free one.
  std::vector<std::string> listen{};
  /// Other routers to link to.
  std::vector<std::string> connect{};
  bool shared_memory = false;
  /// Read `ZENOH_ROUTER_CONFIG_URI` and `ZENOH_CONFIG_OVERRIDE`.
  bool use_environment = true;
};

/// A Zenoh router in this process, in place of `rmw_zenohd`. It runs until it is destroyed.
class Router {
 public:
  /// Throws `Transport` if it cannot listen.
  explicit Router(const RouterOptions& options = {});
  Router(Router&&) noexcept;
  Router& operator=(Router&&) noexcept;
  ~Router();

  /// Where it listens, with the real ports.
  const std::vector<std::string>& endpoints() const;
  bool is_reachable_from_network() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rozen

#pragma once

#include <memory>
#include <string>
#include <vector>

namespace rozen {

/// PEM files for `tls/` endpoints. With all three, each end must prove itself to the other.
struct TlsFiles {
  /// The certificate of the authority that signed the other end's.
  std::string authority{};
  std::string certificate{};
  std::string key{};
  friend bool operator==(const TlsFiles&, const TlsFiles&) = default;
};

struct RouterOptions {
  /// By default `tcp/localhost:7447`. Port 0 takes a free one.
  std::vector<std::string> listen{};
  /// Other routers to link to.
  std::vector<std::string> connect{};
  bool shared_memory = false;
  /// Read `ZENOH_ROUTER_CONFIG_URI`, `ZENOH_CONFIG_OVERRIDE` and `ROZEN_TLS_*`.
  bool use_environment = true;
  /// A Zenoh configuration file in JSON5. What it leaves out stays at rozen's default.
  std::string config{};
  TlsFiles tls{};
};

/// A Zenoh router in this process, in place of `rmw_zenohd`. It runs until it is destroyed.
class Router {
 public:
  /// Throws `Transport` if it cannot listen, and `InvalidArgument` for a file that it cannot use.
  explicit Router(const RouterOptions& options = {});
  Router(Router&&) noexcept;
  Router& operator=(Router&&) noexcept;
  ~Router();

  /// Where it listens, with the real ports, sorted.
  const std::vector<std::string>& endpoints() const;
  bool is_reachable_from_network() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rozen

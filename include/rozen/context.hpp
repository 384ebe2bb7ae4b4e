#pragma once

#include <functional>
#include <string_view>

#include "rozen/error.hpp"
#include "rozen/node.hpp"
#include "rozen/options.hpp"

namespace rozen {

class Registry;

/// One connection to one ROS network: a Zenoh session, a domain and a distro. A process may have
/// several. Closing it closes its nodes and stops its executor. Thread-safe.
class [[nodiscard]] Context : public Handle {
 public:
  /// If no router answers, this warns once and joins when one appears.
  explicit Context(const Options& options = {});

  Node node(std::string_view name, const NodeOptions& options = {});

  Executor& executor() const;
  Graph graph() const;
  /// Waits until the graph holds all that the router knows. That is the whole network for a client;
  /// a peer hears of other peers only as its links to them open. False on timeout.
  bool wait_for_graph(Duration timeout) const;
  Registry& registry() const;
  Distro distro() const;

  /// Whether a router is linked now.
  bool connected() const;
  /// `Peer` or `Client`; `Auto` until a router has settled it.
  Mode mode() const;

  // These spin the context's executor.
  void spin() { executor().spin(); }
  void spin_until_signal() { executor().spin_until_signal(); }
  void spin_for(Duration duration) { executor().spin_for(duration); }
  bool spin_until(const std::function<bool()>& done, Duration timeout = forever) {
    return executor().spin_until(done, timeout);
  }
  void stop() { executor().stop(); }
};

}  // namespace rozen

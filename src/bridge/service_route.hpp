#pragma once

#include "bridge/route.hpp"

namespace rozen::bridge {

/// Goes on taking an action's cancels and requests for results after its server has gone, in case
/// that was only its link.
class Lingerers {
 public:
  void keep(const Course& course, Declared queryable);
  /// The server is back, and this bridge or another one serves it.
  void release(const Course& course);
  /// Ends those whose time is up, and tells whether any are left.
  bool sweep();

 private:
  struct Lingerer {
    std::shared_ptr<Network> servers;
    Declared queryable;
    SteadyTime lost, reachable;
  };

  std::map<std::pair<std::string, std::string>, Lingerer> kept_;  // By the two keys.
};

std::unique_ptr<Route> open_service_route(Course course, Mirrors& mirrors, Lingerers& lingerers);

}  // namespace rozen::bridge

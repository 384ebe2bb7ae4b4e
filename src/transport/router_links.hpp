#pragma once

#include <memory>
#include <thread>

#include "transport/config.hpp"

namespace rozen::transport {

/// While it exists, logs a router's links to other routers, and why one of them does not come up.
class RouterLinks {
 public:
  RouterLinks(const z_loaned_session_t* router, const Config& config);

 private:
  class Linked;

  std::shared_ptr<Linked> linked_;
  std::jthread first_check_;
};

}  // namespace rozen::transport

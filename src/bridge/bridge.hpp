#pragma once

#include <memory>

#include "bridge/status.hpp"

namespace rozen::bridge {

/// Joins a Humble network to a modern one for as long as it exists, on threads of its own. It waits
/// for a router that is not there.
class Bridge {
 public:
  /// Throws `InvalidArgument`.
  explicit Bridge(Settings settings);
  Bridge(const Bridge&) = delete;
  ~Bridge();

  /// Whether it has reached both routers, and opened the routes for what was there. Thread-safe.
  bool is_ready() const;
  /// Thread-safe.
  Status status() const;

 private:
  class Control;
  const std::unique_ptr<Control> control_;
};

}  // namespace rozen::bridge

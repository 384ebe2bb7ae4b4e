#pragma once

#include "bridge/layouts.hpp"
#include "bridge/mirrors.hpp"
#include "bridge/status.hpp"

namespace rozen::bridge {

/// A topic or service as one side has it.
struct End {
  std::shared_ptr<Network> network;
  /// Has the domain, name, type and hash.
  Entity model;
  std::string key;
};

/// What stays the same for as long as a route is open.
struct Course {
  /// The side of the publishers or servers.
  End from;
  End to;
  std::shared_ptr<const Translation> translation;
  std::shared_ptr<Counters> counters;

  const std::string& name() const { return from.model.name; }
};

/// Offers one side's publishers or servers of one key to the other side, until it is destroyed.
class Route {
 public:
  virtual ~Route() = default;
  virtual void follow(const Originals& providers, const Originals& consumers) = 0;
};

}  // namespace rozen::bridge

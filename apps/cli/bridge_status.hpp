#pragma once

#include <map>
#include <string>

#include "bridge/status.hpp"
#include "support/clock.hpp"

namespace rozen::cli {

/// Writes a bridge's status, with the rates since it last did.
class BridgeStatusView {
 public:
  /// One object, with every route.
  std::string to_json(const bridge::Status& status);
  /// A table of the routes that have traffic or need attention, and a count of the others.
  std::string to_text(const bridge::Status& status);

 private:
  struct Reading {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    double rate = 0;
    double bandwidth = 0;
  };

  void measure(const bridge::Status& status);

  std::map<std::shared_ptr<const bridge::Counters>, Reading> readings_;
  SteadyTime measured_ = SteadyClock::now();
};

}  // namespace rozen::cli

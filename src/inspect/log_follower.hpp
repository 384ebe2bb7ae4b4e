#pragma once

#include <string>
#include <vector>

#include "inspect/tap.hpp"

namespace rozen::inspect {

struct LogEntry {
  Time time;
  LogLevel level;
  std::string logger;
  std::string text;
  std::string file;
  std::string function;
  std::uint32_t line;
};

struct LogFilter {
  /// Nodes, such as `/arm/driver`, or loggers, such as `arm.driver`, with all under them. None
  /// means all.
  std::vector<std::string> nodes{};
  LogLevel least = LogLevel::Debug;
};

/// The level that a number from the network falls in.
LogLevel level_of(std::uint32_t number);

/// The logger of a node; a logger's name stays as it is.
std::string logger_of(std::string_view node);

/// Hears `/rosout` while the inspector spins: first what each node has kept, then what is new.
class LogFollower {
 public:
  LogFollower(Inspector& inspector, const LogFilter& filter,
              std::function<void(const LogEntry&)> callback);

  const Tap& tap() const { return tap_; }

 private:
  Tap tap_;
};

}  // namespace rozen::inspect

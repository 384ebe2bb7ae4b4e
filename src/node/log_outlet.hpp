#pragma once

#include <map>
#include <vector>

#include "endpoint/host.hpp"
#include "rozen/logger.hpp"

namespace rozen::node {

/// Where the loggers of one node write. Thread-safe.
class LogOutlet {
 public:
  LogOutlet(endpoint::Host& host, bool to_rosout, bool to_console);

  void write(LogLevel level, const std::string& logger, std::string_view text,
             const LogOrigin& origin);
  /// Whether that line of the program has been silent for `pause`. If so, it counts as speaking
  /// now.
  bool take_turn(const std::string& logger, const LogOrigin& origin, Duration pause);

 private:
  const bool to_console_;
  std::optional<RawPublisher> rosout_;
  std::mutex mutex_;
  std::map<std::tuple<std::uint32_t, std::string, std::string>, SteadyTime> silent_until_;
};

/// As ROS names a node's logger: `robot1.camera`.
std::string logger_name(const Entity& node);

/// `~/get_logger_levels` and `~/set_logger_levels`.
std::vector<Service> serve_logger_levels(endpoint::Host& host);

}  // namespace rozen::node

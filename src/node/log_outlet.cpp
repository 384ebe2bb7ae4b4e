#include "node/log_outlet.hpp"

#include <algorithm>

#include "rozen/clock.hpp"
#include "rozen/rcl_interfaces/msg/log.hpp"
#include "rozen/rcl_interfaces/srv/get_logger_levels.hpp"
#include "rozen/rcl_interfaces/srv/set_logger_levels.hpp"
#include "support/report.hpp"

namespace rozen {
namespace node {
namespace {

using rcl_interfaces::msg::Log;
using rcl_interfaces::srv::GetLoggerLevels;
using rcl_interfaces::srv::SetLoggerLevels;

GetLoggerLevels::Response get_levels(const GetLoggerLevels::Request& request) {
  GetLoggerLevels::Response response;
  for (const std::string& name : request.names) {
    const auto level = log_level(name);
    response.levels.push_back({name, level ? static_cast<std::uint32_t>(*level) : 0});
  }
  return response;
}

SetLoggerLevels::Response set_levels(const SetLoggerLevels::Request& request) {
  SetLoggerLevels::Response response;
  for (const auto& [name, level] : request.levels) {
    if (level % 10 != 0 || level > Log::FATAL) {
      response.results.push_back(
          {false, formatted("{} is not a level: use 10, 20, 30, 40, 50, or 0 to unset it", level)});
      continue;
    }
    set_log_level(name, level == 0 ? std::nullopt : std::optional(static_cast<LogLevel>(level)));
    response.results.push_back({true, ""});
  }
  return response;
}

}  // namespace

LogOutlet::LogOutlet(endpoint::Host& host, bool to_rosout, bool to_console)
    : to_console_(to_console) {
  if (to_rosout) rosout_ = host.publisher("/rosout", type_of<Log>(), {.qos = Qos::rosout()});
}

void LogOutlet::write(LogLevel level, const std::string& logger, std::string_view text,
                      const LogOrigin& origin) try {
  if (to_console_) log(level, text, logger);
  if (!rosout_) return;
  // As in ROS, the stamp is the system's even in simulation.
  rosout_->publish(
      encode(Log{.stamp = to_stamp<builtin_interfaces::msg::Time>(std::chrono::system_clock::now()),
                 .level = static_cast<std::uint8_t>(level),
                 .name = logger,
                 .msg = std::string(text),
                 .file = std::string(origin.file),
                 .function = std::string(origin.function),
                 .line = origin.line}));
} catch (const Error& error) {
  if (error.code() != ErrorCode::Closed)
    warn("a line of {} did not reach /rosout: {}", logger, error.what());
}

bool LogOutlet::take_turn(const std::string& logger, const LogOrigin& origin, Duration pause) {
  const std::lock_guard lock(mutex_);
  SteadyTime& until = silent_until_[{origin.line, std::string(origin.file), logger}];
  if (SteadyClock::now() < until) return false;
  until = deadline_after(pause);
  return true;
}

std::string logger_name(const Entity& node) {
  std::string name = node.node().substr(1);
  std::ranges::replace(name, '/', '.');
  return name;
}

std::vector<Service> serve_logger_levels(endpoint::Host& host) {
  const ServiceOptions options{.group = host.context->background()};
  std::vector<Service> services;
  services.push_back(host.service<GetLoggerLevels>("~/get_logger_levels", get_levels, options));
  services.push_back(host.service<SetLoggerLevels>("~/set_logger_levels", set_levels, options));
  return services;
}

}  // namespace node

Logger Logger::child(std::string_view name) const {
  Logger result = *this;
  result.name_.append(".").append(name);
  return result;
}

Logger Logger::throttled(Duration pause) const {
  Logger result = *this;
  result.pause_ = pause;
  return result;
}

void Logger::write(LogLevel level, std::string_view text, const LogOrigin& origin) const {
  if (enabled(level) && (pause_ == Duration::zero() || outlet_->take_turn(name_, origin, pause_)))
    outlet_->write(level, name_, text, origin);
}

}  // namespace rozen

#include "inspect/log_follower.hpp"

#include <algorithm>

#include "rozen/rcl_interfaces/msg/log.hpp"

namespace rozen::inspect {
namespace {

using rcl_interfaces::msg::Log;

Tap::Callback filtered(const LogFilter& filter, std::function<void(const LogEntry&)> callback) {
  std::vector<std::string> prefixes(filter.nodes.size());
  std::ranges::transform(filter.nodes, prefixes.begin(),
                         [](const std::string& node) { return logger_of(node) + '.'; });
  return [prefixes, least = filter.least, callback = std::move(callback)](const Sample& sample,
                                                                          const TextCodec*) {
    Log entry = decode<Log>(sample.payload);
    const LogLevel level = level_of(entry.level);
    const auto covers = [name = entry.name + '.'](const std::string& prefix) {
      return prefix == "." || name.starts_with(prefix);  // The root namespace covers all.
    };
    if (level < least || (!prefixes.empty() && std::ranges::none_of(prefixes, covers))) return;
    callback({from_stamp(entry.stamp), level, std::move(entry.name), std::move(entry.msg),
              std::move(entry.file), std::move(entry.function), entry.line});
  };
}

}  // namespace

LogLevel level_of(std::uint32_t number) {
  return static_cast<LogLevel>(std::clamp<std::uint32_t>(number / 10 * 10, Log::DEBUG, Log::FATAL));
}

std::string logger_of(std::string_view node) {
  std::string logger(node.substr(node.starts_with('/') ? 1 : 0));
  std::ranges::replace(logger, '/', '.');
  return logger;
}

LogFollower::LogFollower(Inspector& inspector, const LogFilter& filter,
                         std::function<void(const LogEntry&)> callback)
    : tap_(inspector, "/rosout", {.type = std::string(Message<Log>::name)},
           filtered(filter, std::move(callback))) {}

}  // namespace rozen::inspect

#pragma once

#include <functional>
#include <optional>
#include <string_view>

namespace rozen {

/// The numbers are those of `rcl_interfaces/msg/Log`.
enum class LogLevel { Debug = 10, Info = 20, Warn = 30, Error = 40, Fatal = 50 };

/// `DEBUG`, `INFO`, `WARN`, `ERROR` or `FATAL`.
std::string_view to_string(LogLevel level);
/// The same names in any case. Throws `InvalidArgument`.
LogLevel parse_log_level(std::string_view name);

/// Sets the least level that a logger and those under it write, for the whole process: `a` covers
/// `a.b`. Nothing makes it follow its parent again. The empty name is the root, which starts at
/// `ROZEN_LOG`, or else `Info`.
void set_log_level(std::string_view logger, std::optional<LogLevel> level);
/// What was set for that very name.
std::optional<LogLevel> log_level(std::string_view logger);

bool log_enabled(LogLevel level, std::string_view logger = "rozen");

/// Thread-safe. The default sink writes a line to stderr, with control characters escaped.
void log(LogLevel level, std::string_view text, std::string_view logger = "rozen");

using LogSink = std::function<void(LogLevel, std::string_view logger, std::string_view text)>;

/// Replaces the sink for the whole process; an empty one restores the default. A sink is called
/// from any thread, Zenoh's too, so it must not block or call into rozen.
void set_log_sink(LogSink sink);

}  // namespace rozen

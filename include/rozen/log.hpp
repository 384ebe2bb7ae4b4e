#pragma once

#include <functional>
#include <string_view>

namespace rozen {

/// The numbers are those of `rcl_interfaces/msg/Log`.
enum class LogLevel { Debug = 10, Info = 20, Warn = 30, Error = 40, Fatal = 50 };

using LogSink = std::function<void(LogLevel, std::string_view logger, std::string_view text)>;

/// Whether `level` reaches the sink. `ROZEN_LOG=debug|info|warn|error|fatal` sets the threshold.
bool log_enabled(LogLevel level);

/// Thread-safe. The default sink writes a line to stderr, with control characters escaped.
void log(LogLevel level, std::string_view text, std::string_view logger = "rozen");

/// Replaces the sink for the whole process; an empty one restores the default. A sink is called
/// from any thread, Zenoh's too, so it must not block or call into rozen.
void set_log_sink(LogSink sink);

}  // namespace rozen

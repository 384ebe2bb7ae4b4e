#pragma once

#include <charconv>
#include <cstdint>
#include <memory>
#include <source_location>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "rozen/log.hpp"
#include "rozen/qos.hpp"

namespace rozen {

namespace node {
class LogOutlet;
}

/// The place in a program that a log line comes from.
struct LogOrigin {
  std::string_view file;
  std::string_view function;
  std::uint32_t line = 0;
};

/// Writes a node's log, to the sink and to `/rosout`. Thread-safe, and valid after the node closes.
class Logger {
 public:
  /// The start of a line, which also notes where the call is.
  struct Text {
    template <class String>
      requires std::is_convertible_v<const String&, std::string_view>
    Text(const String& start, std::source_location at = std::source_location::current())
        : text(start), origin{at.file_name(), at.function_name(), at.line()} {}

    std::string_view text;
    LogOrigin origin;
  };

  Logger(std::shared_ptr<node::LogOutlet> outlet, std::string name)
      : outlet_(std::move(outlet)), name_(std::move(name)) {}

  /// As ROS names a node's logger: `robot1.camera`.
  const std::string& name() const { return name_; }
  /// `robot1.camera.NAME`, which follows this one's level unless it is given its own.
  Logger child(std::string_view name) const;
  /// The same logger, but each line of the program logs at most once in `pause`.
  Logger throttled(Duration pause) const;
  Logger once() const { return throttled(forever); }

  bool enabled(LogLevel level) const { return log_enabled(level, name_); }
  void write(LogLevel level, std::string_view text, const LogOrigin& origin = {}) const;

  // These join strings and numbers: `info("moved ", 1.5, " m")`.
  template <class... Parts>
  void debug(const Text& start, const Parts&... parts) const {
    join(LogLevel::Debug, start, parts...);
  }
  template <class... Parts>
  void info(const Text& start, const Parts&... parts) const {
    join(LogLevel::Info, start, parts...);
  }
  template <class... Parts>
  void warn(const Text& start, const Parts&... parts) const {
    join(LogLevel::Warn, start, parts...);
  }
  template <class... Parts>
  void error(const Text& start, const Parts&... parts) const {
    join(LogLevel::Error, start, parts...);
  }
  template <class... Parts>
  void fatal(const Text& start, const Parts&... parts) const {
    join(LogLevel::Fatal, start, parts...);
  }

 private:
  template <class... Parts>
  void join(LogLevel level, const Text& start, const Parts&... parts) const {
    if (!enabled(level)) return;
    std::string text(start.text);
    (append(text, parts), ...);
    write(level, text, start.origin);
  }

  template <class Part>
  static void append(std::string& text, const Part& part) {
    if constexpr (std::is_same_v<Part, bool>) {
      text += part ? "true" : "false";
    } else if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
      char digits[48];
      text.append(digits, std::to_chars(digits, digits + sizeof digits, part).ptr);
    } else {
      text += part;
    }
  }

  std::shared_ptr<node::LogOutlet> outlet_;
  std::string name_;
  Duration pause_{};
};

}  // namespace rozen

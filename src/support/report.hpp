#pragma once

#include <fmt/base.h>

#include <string>

#include "rozen/error.hpp"
#include "rozen/log.hpp"

// Formatting for messages. It needs only fmt's small header, so that most files compile quickly.

namespace rozen {

std::string vformat(fmt::string_view pattern, fmt::format_args arguments);

/// What the exception that is being handled says.
std::string describe_exception();

template <class... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return rozen::vformat(pattern.get(), fmt::make_format_args(arguments...));
}

template <class... Arguments>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Arguments...> pattern,
                       Arguments&&... arguments) {
  throw Error(code, rozen::vformat(pattern.get(), fmt::make_format_args(arguments...)));
}

template <class... Arguments>
void warn(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  log(LogLevel::Warn, rozen::vformat(pattern.get(), fmt::make_format_args(arguments...)));
}

template <class... Arguments>
void debug(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  if (!log_enabled(LogLevel::Debug)) return;
  log(LogLevel::Debug, rozen::vformat(pattern.get(), fmt::make_format_args(arguments...)));
}

}  // namespace rozen

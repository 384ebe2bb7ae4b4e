#include "rozen/log.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <memory>
#include <mutex>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace {

constexpr std::array<std::string_view, 5> level_names{"DEBUG", "INFO", "WARN", "ERROR", "FATAL"};

LogLevel threshold_from_environment() {
  std::string name = environment("ROZEN_LOG");
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  for (std::size_t i = 0; i < level_names.size(); ++i) {
    if (name == level_names[i]) return static_cast<LogLevel>((i + 1) * 10);
  }
  return LogLevel::Info;
}

void write_to_stderr(LogLevel level, std::string_view logger, std::string_view text) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  const std::string line = formatted("[{}] [{}.{:09}] [{}]: {}\n",
                                     level_names.at(static_cast<std::size_t>(level) / 10 - 1),
                                     now.count() / std::nano::den, now.count() % std::nano::den,
                                     printable(logger), printable(text));
  std::fwrite(line.data(), 1, line.size(), stderr);
}

struct CurrentSink {
  std::mutex mutex;
  std::shared_ptr<const LogSink> sink;
};

// Never destroyed: Zenoh's threads may log while the process exits.
CurrentSink& current() {
  static auto* const instance = new CurrentSink;
  return *instance;
}

}  // namespace

bool log_enabled(LogLevel level) {
  static const LogLevel threshold = threshold_from_environment();
  return level >= threshold;
}

void log(LogLevel level, std::string_view text, std::string_view logger) {
  if (!log_enabled(level)) return;
  std::unique_lock lock(current().mutex);
  const auto sink = current().sink;
  lock.unlock();
  if (sink) {
    (*sink)(level, logger, text);
  } else {
    write_to_stderr(level, logger, text);
  }
}

void set_log_sink(LogSink sink) {
  auto replacement = sink ? std::make_shared<const LogSink>(std::move(sink)) : nullptr;
  const std::lock_guard lock(current().mutex);
  current().sink.swap(replacement);
}

}  // namespace rozen

#include "rozen/log.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen {
namespace {

constexpr std::array<std::string_view, 5> level_names{"DEBUG", "INFO", "WARN", "ERROR", "FATAL"};

std::optional<LogLevel> find_level(std::string_view text) {
  std::string name(text);
  for (char& letter : name)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const auto* const found = std::ranges::find(level_names, name);
  if (found == level_names.end()) return std::nullopt;
  return static_cast<LogLevel>((found - level_names.begin() + 1) * 10);
}

void write_to_stderr(LogLevel level, std::string_view logger, std::string_view text) {
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  const std::string line =
      formatted("[{}] [{}.{:09}] [{}]: {}\n", to_string(level), now.count() / std::nano::den,
                now.count() % std::nano::den, printable(logger), printable(text));
  std::fwrite(line.data(), 1, line.size(), stderr);
}

struct Settings {
  const LogLevel standard = find_level(environment("ROZEN_LOG")).value_or(LogLevel::Info);
  std::mutex mutex;
  std::shared_ptr<const LogSink> sink;
  std::map<std::string, LogLevel, std::less<>> levels{{"", standard}};
  // Outside these, no logger's name matters.
  std::atomic<LogLevel> lowest{standard};
  std::atomic<LogLevel> highest{standard};
};

// Never destroyed: Zenoh's threads may log while the process exits.
Settings& settings() {
  static auto* const instance = new Settings;
  return *instance;
}

}  // namespace

std::string_view to_string(LogLevel level) {
  return level_names.at(static_cast<std::size_t>(level) / 10 - 1);
}

LogLevel parse_log_level(std::string_view name) {
  if (const auto level = find_level(name)) return *level;
  fail(ErrorCode::InvalidArgument, "'{}' is not a log level: use debug, info, warn, error or fatal",
       name);
}

void set_log_level(std::string_view logger, std::optional<LogLevel> level) {
  Settings& all = settings();
  const std::lock_guard lock(all.mutex);
  if (level || logger.empty()) {
    all.levels[std::string(logger)] = level.value_or(all.standard);
  } else {
    all.levels.erase(std::string(logger));
  }
  const auto [low, high] =
      std::ranges::minmax_element(all.levels, {}, [](const auto& entry) { return entry.second; });
  all.lowest = low->second;
  all.highest = high->second;
}

std::optional<LogLevel> log_level(std::string_view logger) {
  const std::lock_guard lock(settings().mutex);
  const auto found = settings().levels.find(logger);
  return found == settings().levels.end() ? std::nullopt : std::optional(found->second);
}

bool log_enabled(LogLevel level, std::string_view logger) {
  if (level < settings().lowest || level >= settings().highest) return level >= settings().lowest;
  for (;;) {
    if (const auto threshold = log_level(logger)) return level >= *threshold;
    const std::size_t dot = logger.rfind('.');
    logger = logger.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
}

void log(LogLevel level, std::string_view text, std::string_view logger) {
  if (!log_enabled(level, logger)) return;
  std::unique_lock lock(settings().mutex);
  const auto sink = settings().sink;
  lock.unlock();
  if (sink) {
    (*sink)(level, logger, text);
  } else {
    write_to_stderr(level, logger, text);
  }
}

void set_log_sink(LogSink sink) {
  auto replacement = sink ? std::make_shared<const LogSink>(std::move(sink)) : nullptr;
  const std::lock_guard lock(settings().mutex);
  settings().sink.swap(replacement);
}

}  // namespace rozen

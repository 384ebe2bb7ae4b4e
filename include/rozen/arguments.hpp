#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rozen/log.hpp"
#include "rozen/parameter_text.hpp"

namespace rozen {

/// `[node:][rostopic://|rosservice://]from:=to`, `[node:]__node:=name` or `[node:]__ns:=/ns`.
struct RemapRule {
  enum class Kind { TopicOrService, Topic, Service, NodeName, Namespace };

  std::string from;
  std::string to;
  Kind kind = Kind::TopicOrService;
  /// The name, without namespace, of the only node that it is for. Empty for all.
  std::string node{};

  bool operator==(const RemapRule&) const = default;
};

/// What follows `--ros-args`.
struct RosArguments {
  /// The first that matches wins.
  std::vector<RemapRule> remaps{};
  /// From `-p` and `--params-file`.
  std::vector<ParameterOverride> parameters{};
  std::optional<std::string> enclave{};
  std::optional<LogLevel> log_level{};
  std::map<std::string, LogLevel> logger_levels{};
  std::optional<bool> rosout_logs{};
  std::optional<bool> stdout_logs{};

  /// From the words that would follow `--ros-args`, such as `{"-r", "in:=scan"}`. Reads the
  /// parameter files. Throws `InvalidArgument` on an unknown flag or a bad rule.
  static RosArguments parse(const std::vector<std::string>& words,
                            const ParameterFileLimits& file_limits = {});
};

/// The program's name and own arguments: all that `Options::from_args` passes over.
std::vector<std::string> remaining_arguments(int argc, const char* const* argv);

}  // namespace rozen

#include "rozen/arguments.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>

#include "cdr/value_rules.hpp"
#include "endpoint/settings.hpp"
#include "rozen/parameter_text.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/names.hpp"
#include "wire/remap.hpp"

namespace rozen {
namespace {

ParameterOverride parse_override(std::string_view text) {
  const std::size_t separator = text.find(":=");
  if (separator == std::string_view::npos) fail(ErrorCode::InvalidArgument, "expected NAME:=VALUE");
  std::string_view name = text.substr(0, separator);
  std::string origin = formatted("-p {}", printable(name));
  std::string_view node = "/**";
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    node = name.substr(0, colon);
    wire::check_node_pattern(node);
    name.remove_prefix(colon + 1);
  }
  if (name.empty() || name.find_first_of(" \t:=") != std::string_view::npos) {
    fail(ErrorCode::InvalidArgument, "{} is no parameter name", cdr::excerpt(name));
  }
  return {std::string(node), std::string(name), parse_parameter_value(text.substr(separator + 2)),
          std::move(origin)};
}

/// Nothing for `unset`.
std::optional<LogLevel> parse_level(const std::string& name) {
  if (name == "unset" || name == "UNSET") return std::nullopt;
  return parse_log_level(name);
}

void set_level(RosArguments& arguments, const std::string& text) {
  const std::size_t separator = text.find(":=");
  if (separator == std::string::npos) {
    arguments.log_level = parse_level(text);
  } else if (separator == 0) {
    fail(ErrorCode::InvalidArgument, "the logger's name is missing");
  } else if (const auto level = parse_level(text.substr(separator + 2))) {
    arguments.logger_levels[text.substr(0, separator)] = *level;
  } else {
    arguments.logger_levels.erase(text.substr(0, separator));
  }
}

/// Applies one flag, and calls `value` for the next word if it takes one.
void apply_flag(RosArguments& arguments, std::string_view flag,
                const ParameterFileLimits& file_limits,
                const std::function<const std::string&()>& value) {
  if (flag == "-r" || flag == "--remap") {
    arguments.remaps.push_back(wire::parse_remap_rule(value()));
  } else if (flag == "-p" || flag == "--param") {
    arguments.parameters.push_back(parse_override(value()));
  } else if (flag == "--params-file") {
    std::ranges::move(load_parameter_file(value(), file_limits),
                      std::back_inserter(arguments.parameters));
  } else if (flag == "-e" || flag == "--enclave") {
    const std::string& enclave = value();
    if (wire::normalize_namespace(enclave) != enclave) {
      fail(ErrorCode::InvalidArgument, "an enclave starts with '/'");
    }
    arguments.enclave = enclave;
  } else if (flag == "--log-level") {
    set_level(arguments, value());
  } else if (flag == "--enable-rosout-logs" || flag == "--disable-rosout-logs") {
    arguments.rosout_logs = flag.starts_with("--enable");
  } else if (flag == "--enable-stdout-logs" || flag == "--disable-stdout-logs") {
    arguments.stdout_logs = flag.starts_with("--enable");
  } else if (flag == "--log-config-file" || flag == "--log-file-name") {
    warn("{} {} has no effect: rozen writes no log files", flag, value());
  } else if (flag == "--enable-external-lib-logs") {
    warn("{} has no effect: rozen writes no log files", flag);
  } else if (flag.find(":=") != std::string_view::npos && !flag.starts_with('-')) {
    fail(ErrorCode::InvalidArgument, "put -r before a remap rule, or -p before a parameter");
  } else if (flag != "--disable-external-lib-logs") {
    fail(ErrorCode::InvalidArgument, "unknown flag; end ROS's arguments with -- before others");
  }
}

bool is_remap_rule(std::string_view word) try {
  if (word.find(":=") == std::string_view::npos) return false;
  wire::parse_remap_rule(word);
  return true;
} catch (const Error&) {
  return false;
}

/// A command line, sorted by whose each word is.
struct CommandLine {
  std::vector<std::pair<std::string_view, std::string>> options;
  std::vector<std::string> ros;
  std::vector<std::string> bare_rules;
  std::vector<std::string> remaining;

  CommandLine(int argc, const char* const* argv) {
    constexpr std::array<std::string_view, 5> names{"--connect", "--domain", "--distro",
                                                    "--interfaces", "--key-format"};
    bool in_block = false;
    for (int i = 0; i < argc; ++i) {
      const std::string_view word = argv[i];
      const std::string_view name = word.substr(0, word.find('='));
      if (word == "--ros-args" || (in_block && word == "--")) {
        in_block = word != "--";
      } else if (in_block) {
        ros.emplace_back(word);
      } else if (std::ranges::find(names, name) != names.end()) {
        if (name == word && ++i == argc) fail(ErrorCode::InvalidArgument, "{} needs a value", name);
        options.emplace_back(name, name == word ? argv[i] : word.substr(name.size() + 1));
      } else if (is_remap_rule(word)) {
        bare_rules.emplace_back(word);
        ros.insert(ros.end(), {"-r", std::string(word)});
      } else {
        remaining.emplace_back(word);
      }
    }
  }
};

}  // namespace

RosArguments RosArguments::parse(const std::vector<std::string>& words,
                                 const ParameterFileLimits& file_limits) {
  RosArguments arguments;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto flag = word;
    const auto value = [&]() -> const std::string& {
      if (word + 1 == words.end()) fail(ErrorCode::InvalidArgument, "it needs a value");
      return *++word;
    };
    try {
      apply_flag(arguments, *flag, file_limits, value);
    } catch (const Error& error) {
      if (*flag == "--params-file" && word != flag) throw;  // It names the file.
      fail(ErrorCode::InvalidArgument, "ROS argument {}: {}",
           cdr::excerpt(word == flag ? *flag : *flag + ' ' + *word, 120), printable(error.what()));
    }
  }
  return arguments;
}

std::vector<std::string> remaining_arguments(int argc, const char* const* argv) {
  return CommandLine(argc, argv).remaining;
}

Options Options::from_args(int argc, const char* const* argv,
                           const ParameterFileLimits& file_limits) {
  const CommandLine line(argc, argv);
  Options options;
  for (const auto& [name, value] : line.options) {
    if (name == "--connect") options.connect.push_back(value);
    if (name == "--domain") options.domain = endpoint::parse_domain(value);
    if (name == "--distro") options.distro = parse_distro(value);
    if (name == "--interfaces") options.interfaces.push_back(value);
    if (name == "--key-format") options.key_format = endpoint::parse_key_format(value);
  }
  for (const std::string& rule : line.bare_rules) {
    warn("taking '{0}' for a remap rule; write --ros-args -r {0}, or -p for a parameter", rule);
  }
  options.arguments = RosArguments::parse(line.ros, file_limits);
  return options;
}

}  // namespace rozen

#include <unistd.h>

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "inspect/logger_levels.hpp"
#include "log_listening.hpp"
#include "output.hpp"
#include "service_request.hpp"
#include "support/strings.hpp"

namespace rozen::cli {
namespace {

using inspect::logger_of;

struct Arguments : Listening {
  std::vector<std::string> nodes;
  std::string least{not_given};
  // Of `get` and `set`.
  std::string node{not_given};
  std::string level{not_given};
  std::string logger{not_given};
};

/// As a node writes it to its console.
std::string text_of(const inspect::LogEntry& entry, bool in_colour) {
  const std::int64_t time = entry.time.time_since_epoch().count();
  std::string line =
      formatted("[{}] [{}.{:09}] [{}]: {}", to_string(entry.level), time / std::nano::den,
                time % std::nano::den, printable(entry.logger), printable(entry.text));
  if (!in_colour || entry.level < LogLevel::Warn) return line;
  return formatted("\x1b[{}m{}\x1b[0m", entry.level == LogLevel::Warn ? 33 : 31, line);
}

/// Only a warning: the node may start later, and a logger need not be a node's.
void warn_of_unknown(const inspect::Inspector& inspector, const std::vector<std::string>& names) {
  const auto nodes = names_of(inspector, inspect::NameKind::Node, true);
  for (const std::string& name : names) {
    const auto is_related = [wanted = logger_of(name) + '.'](const std::string& node) {
      const std::string logger = logger_of(node) + '.';
      return logger.starts_with(wanted) || wanted.starts_with(logger);
    };
    if (name == "/" || std::ranges::any_of(nodes, is_related)) continue;
    warn("there is no node {} yet{}", name,
         nodes.empty() ? "" : "; the nearest is " + nearest(name, nodes));
  }
}

Exit follow(Arguments& arguments, const Common& common) {
  const LogLevel least =
      arguments.least == not_given ? LogLevel::Debug : parse_log_level(arguments.least);
  const bool in_colour = isatty(STDOUT_FILENO) != 0 && environment("NO_COLOR").empty();
  inspect::Inspector inspector(common.options);
  warn_of_unknown(inspector, arguments.nodes);
  const inspect::LogFollower follower(
      inspector, {arguments.nodes, least}, [&](const inspect::LogEntry& entry) {
        print_line(common.json ? to_json(entry) : text_of(entry, in_colour));
        ++arguments.shown;
      });
  return arguments.listen(inspector, follower.tap(), "matching lines");
}

Exit get_or_set(const Arguments& arguments, const Common& common) {
  if (!arguments.nodes.empty() || arguments.least != not_given || arguments.once ||
      arguments.count) {
    fail(ErrorCode::InvalidArgument, "give `log get NODE` or `log set NODE LEVEL`; see --help");
  }
  const bool sets = arguments.level != not_given;
  std::optional<LogLevel> level;
  if (sets && arguments.level != "unset" && arguments.level != "UNSET")
    level = parse_log_level(arguments.level);
  inspect::Inspector inspector(common.options);
  const std::string node = await_node(inspector, arguments.node, arguments.timeout);
  const std::string logger = logger_of(arguments.logger == not_given ? node : arguments.logger);
  if (sets) {
    set_logger_level(inspector, node, logger, level);
  } else {
    level = logger_level(inspector, node, logger);
  }
  const std::string_view name = level ? to_string(*level) : "UNSET";
  print_line(common.json ? formatted(R"({{"logger":{},"level":"{}"}})", json_string(logger), name)
                         : formatted("{}: {}", printable(logger), name));
  return Exit::Done;
}

}  // namespace

void declare_log(Command& root) {
  const auto arguments = std::make_shared<Arguments>();
  // One action for all, since that of `log` is also chosen after one of its verbs.
  const Command::Action action = [arguments](const Common& common) {
    return arguments->node == not_given ? follow(*arguments, common)
                                        : get_or_set(*arguments, common);
  };
  Command log = root.verb("log", "Follow the log of the nodes; get and set their levels");
  const auto verb = [&](const std::string& name, const std::string& description) {
    Command command = log.verb(name, description);
    command.required("node", &arguments->node, "Such as /demo_robot")
        .argument("--logger", &arguments->logger, "Any in the node's process [the node's own]")
        .runs(action);
    return command;
  };
  verb("get", "Print the level of a node's logger").example("rozen log get /demo_robot");
  verb("set", "Set the level of a node's logger")
      .required("level", &arguments->level, "debug, info, warn, error, fatal or unset")
      .example("rozen log set /demo_robot debug");
  // Last, or the verbs could not have arguments of the same names.
  log.argument("node", &arguments->nodes, "Only these nodes or loggers, and those under them")
      .argument("-l,--level", &arguments->least, "The least of debug, info, warn, error and fatal")
      .example("rozen log /demo_robot --level info")
      .runs(action);
  arguments->declare(log);
}

}  // namespace rozen::cli

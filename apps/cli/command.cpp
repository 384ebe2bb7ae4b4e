#include "command.hpp"

#include <CLI/CLI.hpp>

#include "completion.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"

namespace rozen::cli {

struct Command::Declarations {
  /// If there are any, only the verbs among them are declared.
  std::span<const char* const> words{};
  Action chosen{};
};

namespace {

/// CLI11 would read `010` as 8, and an empty string as if the option were not given.
template <class Number>
CLI::Option* add_to(CLI::App& app, const std::string& name, std::optional<Number>* target,
                    const std::string& help) {
  constexpr bool is_whole = std::is_integral_v<Number>;
  const auto read = [name, target](const std::string& text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool in_range = is_whole || (value >= Number{} && static_cast<double>(value) <= 1e9);
    if (error != std::errc{} || end != text.data() + text.size() || !in_range) {
      fail(ErrorCode::InvalidArgument, "{} takes {}, not '{}'", name,
           is_whole ? "a whole number from 0 up" : "a number from 0 to 1e9", text);
    }
    *target = value;
  };
  return app.add_option_function<std::string>(name, read, help)
      ->type_name(is_whole ? "N" : "NUMBER");
}

CLI::Option* add_to(CLI::App& app, const std::string& name, std::optional<std::string>* target,
                    const std::string& help) {
  return app.add_option_function<std::string>(
      name, [target](const std::string& text) { *target = text; }, help);
}

template <class Text>
CLI::Option* add_to(CLI::App& app, const std::string& name, Text* target, const std::string& help) {
  return app.add_option(name, *target, help);
}

/// As in `ros2 bag`, `--topics...` takes all the words up to the next option, and `--clock=40` may
/// stand without its value.
CLI::Option* add(CLI::App& app, const std::string& spelling, Command::Target target,
                 const std::string& help) {
  const std::string name = spelling.substr(0, spelling.find_first_of(".="));
  CLI::Option* option =
      std::visit([&](auto* value) { return add_to(app, name, value, help); }, target);
  option->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
  // So that `--connect HOST topic list` does not take three hosts.
  if (name.starts_with('-')) option->allow_extra_args(spelling.ends_with("..."));
  if (spelling.contains('=')) option->expected(0, 1)->default_str(spelling.substr(name.size() + 1));
  return option;
}

void add_common_options(CLI::App& app, Common& common) {
  Options& options = common.options;
  add(app, "--connect", &options.connect,
      "The router: HOST, HOST:PORT or a Zenoh endpoint [ZENOH_CONNECT, localhost:7447]")
      ->type_name("ENDPOINT");
  app.add_option_function<std::string>(
         "--domain",
         [&](const std::string& text) { options.domain = endpoint::parse_domain(text); },
         "The ROS domain [ROS_DOMAIN_ID, 0]")
      ->type_name("N");
  app.add_option_function<std::string>(
         "--distro", [&](const std::string& text) { options.distro = parse_distro(text); },
         "[ROS_DISTRO, that of the other end]")
      ->type_name("{humble,jazzy,kilted,lyrical}");
  add(app, "--interfaces", &options.interfaces,
      "A folder of definitions; repeatable [ROZEN_INTERFACE_PATH, AMENT_PREFIX_PATH]")
      ->type_name("DIR");
  app.add_option_function<std::string>(
         "--key-format",
         [&](const std::string& text) { options.key_format = endpoint::parse_key_format(text); },
         "ros2dds reaches DDS through zenoh-bridge-ros2dds [ROZEN_KEY_FORMAT, rmw_zenoh]")
      ->type_name("{rmw_zenoh,ros2dds}");
  app.add_flag("--json", common.json, "Print one JSON value a line");

  const std::string for_scripts = "For scripts written for ros2";
  app.add_flag("-s,--use-sim-time", common.use_sim_time, "topic hz, bw and delay go by /clock")
      ->group(for_scripts);
  app.add_flag("--no-daemon")->description("No effect: there is none")->group(for_scripts);
  app.add_option("--spin-time")
      ->description("No effect: the router tells the whole graph at once")
      ->type_name("NUMBER")
      ->group(for_scripts);

  const auto add_limit = [&](const std::string& name, std::size_t& limit, const std::string& help) {
    app.add_option(name, limit, help)->type_name("N")->capture_default_str()->group("Limits");
  };
  add_limit("--max-message-bytes", options.limits.message_bytes, "Of one message");
  add_limit("--max-definition-bytes", options.limits.definition_bytes, "Of one interface file");
  add_limit("--max-type-nesting", options.limits.type_nesting, "Of types within types");
  add_limit("--max-value-nesting", options.limits.value_nesting, "Of YAML and JSON");
}

Syntax syntax_of(const CLI::App& app) {
  Syntax syntax{app.get_name()};
  for (const CLI::Option* option : app.get_options()) {
    Syntax::Argument argument{
        .value = option->get_expected_max() == 0 ? "" : option->get_type_name(),
        .repeats = option->get_expected_max() > 1};
    for (const std::string& name : option->get_lnames()) argument.names.push_back("--" + name);
    for (const std::string& name : option->get_snames()) argument.names.push_back("-" + name);
    if (option->get_positional()) argument.names = {option->get_name(true)};
    (option->get_positional() ? syntax.positionals : syntax.options).push_back(argument);
  }
  for (const CLI::App* verb : app.get_subcommands({})) syntax.verbs.push_back(syntax_of(*verb));
  return syntax;
}

Options parse_common_options(std::vector<std::string> words) {
  CLI::App app;
  Common common;
  add_common_options(*app.allow_extras(), common);
  std::ranges::reverse(words);
  app.parse(words);
  return common.options;
}

/// CLI11 would split `[1, 2]` or `[::1]` for an argument that repeats. So such a word gets a zero
/// after it, which `add` takes off again.
void parse(CLI::App& app, int argc, const char* const* argv) {
  std::vector<std::string> words(std::reverse_iterator(argv + argc),
                                 std::reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.starts_with('[')) word += '\0';
  }
  app.parse(words);
}

struct Parser {
  explicit Parser(const Declare& declare, std::span<const char* const> words = {})
      : declarations{words} {
    app.fallthrough()->require_subcommand(0, 1);
    app.set_version_flag("--version", ROZEN_VERSION);
    app.get_formatter()->enable_footer_formatting(false);
    add_common_options(app, common);
    Command root(&app, declarations);
    declare(root);
    root.example("rozen topic list --connect robot.local");
  }

  bool finds_action(int argc, const char* const* argv) try {
    parse(app, argc, argv);
    return declarations.chosen != nullptr;
  } catch (const CLI::ParseError&) {
    return false;
  }

  Exit run() const { return declarations.chosen(common); }

  CLI::App app{"ROS 2 without the ROS install", "rozen"};
  Common common;
  Command::Declarations declarations;
};

/// The command that was reached, when the line stops short of one that runs.
Exit explain_missing_verb(const CLI::App& root) {
  const CLI::App* reached = &root;
  while (!reached->get_subcommands().empty()) reached = reached->get_subcommands().front();
  const auto extra = root.remaining(true);
  if (extra.empty()) {
    std::cerr << root.help();
    return Exit::WrongUsage;
  }
  std::vector<std::string> verbs;
  for (const CLI::App* verb : reached->get_subcommands({})) verbs.push_back(verb->get_name());
  if (verbs.empty() || extra.front().starts_with('-')) {
    fail(ErrorCode::InvalidArgument, "unexpected '{}'; see --help", extra.front());
  }
  fail(ErrorCode::InvalidArgument, "unknown command '{}'; did you mean '{}'?", extra.front(),
       nearest(extra.front(), verbs));
}

}  // namespace

Command Command::verb(const std::string& name, const std::string& description) {
  const auto is_it = [&](const char* word) { return word == name; };
  const bool is_wanted =
      app_ != nullptr && (all_->words.empty() || std::ranges::any_of(all_->words, is_it));
  return {is_wanted ? app_->add_subcommand(name, description)->footer("") : nullptr, *all_};
}

Command& Command::argument(const std::string& name, Target target, const std::string& help) {
  if (app_ != nullptr) add(*app_, name, target, help);
  return *this;
}

Command& Command::required(const std::string& name, Target target, const std::string& help) {
  if (app_ != nullptr) add(*app_, name, target, help)->required();
  return *this;
}

Command& Command::choice(const std::string& name, std::string* target,
                         const std::vector<std::string>& values, const std::string& help) {
  if (app_ != nullptr) add(*app_, name, target, help)->check(CLI::IsMember(values));
  return *this;
}

Command& Command::flag(const std::string& name, bool* target, const std::string& help) {
  if (app_ != nullptr) app_->add_flag(name, *target, help);
  return *this;
}

Command& Command::example(const std::string& text) {
  if (app_ != nullptr) app_->footer("Example: " + text);
  return *this;
}

void Command::runs(Action action) {
  if (app_ != nullptr)
    app_->callback([all = all_, action = std::move(action)] { all->chosen = action; });
}

Exit run(int argc, const char* const* argv, const Declare& declare) try {
  const std::span words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == completion_request)
    complete(syntax_of(Parser(declare).app), words[1], parse_common_options);
  // Declaring every command takes longer than connecting does. Only help and errors need them all.
  if (Parser quick(declare, words); quick.finds_action(argc, argv)) return quick.run();

  Parser whole(declare);
  try {
    parse(whole.app, argc, argv);
  } catch (const CLI::ExtrasError&) {
    return explain_missing_verb(whole.app);
  } catch (const CLI::Success& help) {
    return static_cast<Exit>(whole.app.exit(help));
  } catch (const CLI::ParseError& error) {
    fail(ErrorCode::InvalidArgument, "{}; see --help", error.what());
  }
  return whole.declarations.chosen ? whole.run() : explain_missing_verb(whole.app);
} catch (const OutputClosed&) {
  return Exit::Done;
} catch (const std::exception& failure) {
  print_error(failure.what());
  const auto* error = dynamic_cast<const Error*>(&failure);
  return error != nullptr && error->code() == ErrorCode::InvalidArgument ? Exit::WrongUsage
                                                                         : Exit::Failed;
}

}  // namespace rozen::cli

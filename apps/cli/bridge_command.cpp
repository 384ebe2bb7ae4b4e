#include <memory>

#include "bridge/bridge.hpp"
#include "bridge_status.hpp"
#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/address.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;
using bridge::Side;
using Texts = std::vector<std::string>;

struct Arguments {
  struct OfSide {
    std::optional<std::string> endpoint, domain;
    Texts interfaces;
  };

  std::optional<std::string> config, prefix;
  bridge::Both<OfSide> side;
  Texts allow, deny, same_layout, lossy, rates, queues;
  std::optional<double> status;
};

/// Splits `PATTERN=VALUE`.
std::pair<std::string, std::string> rule_of(std::string_view flag, const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    fail(ErrorCode::InvalidArgument, "{} takes PATTERN=NUMBER, not '{}'", flag, text);
  return {bridge::parse_name_pattern(text.substr(0, equals)), text.substr(equals + 1)};
}

void add_side(const Arguments::OfSide& flags, const Options& options, Side side,
              bridge::SideSettings& settings) {
  if (flags.endpoint) settings.endpoint = transport::normalize_endpoint(*flags.endpoint);
  if (settings.endpoint.empty()) {
    fail(ErrorCode::InvalidArgument, "name the {0} side's router with --{0} ENDPOINT",
         to_string(side));
  }
  if (options.domain) settings.domain = options.domain;
  if (flags.domain) settings.domain = endpoint::parse_domain(*flags.domain);
  // Earlier folders win. Those of `--interfaces` are not taken for Humble's, which no hash checks.
  if (side == Side::Modern)
    settings.interfaces.insert_range(settings.interfaces.begin(), options.interfaces);
  settings.interfaces.insert_range(settings.interfaces.begin(), flags.interfaces);
}

/// Flags replace the file's values, and add to its lists.
bridge::Settings settings_of(const Arguments& flags, const Options& options) {
  if (!options.connect.empty())
    fail(ErrorCode::InvalidArgument, "a bridge takes --humble and --modern in place of --connect");
  if (options.key_format == KeyFormat::Ros2dds)
    fail(ErrorCode::InvalidArgument, "both sides of a bridge have the key format of rmw_zenoh");
  bridge::Settings settings =
      flags.config ? bridge::load_settings(*flags.config) : bridge::Settings();
  for (const Side side : bridge::sides)
    add_side(flags.side[side], options, side, settings.side[side]);
  if (options.distro) settings.distro = bridge::parse_modern_distro(to_string(*options.distro));
  if (flags.prefix) settings.prefix = bridge::parse_prefix(*flags.prefix);
  const auto add = [](Texts& list, const Texts& texts, auto parse) {
    for (const std::string& text : texts) list.push_back(parse(text));
  };
  add(settings.allow, flags.allow, bridge::parse_access_pattern);
  add(settings.deny, flags.deny, bridge::parse_access_pattern);
  add(settings.same_layout, flags.same_layout, bridge::parse_type_pattern);
  add(settings.lossy, flags.lossy, bridge::parse_type_pattern);
  for (const std::string& text : flags.rates) {
    const auto [pattern, rate] = rule_of("--rate", text);
    settings.topics.push_back({pattern, {.rate = bridge::parse_rate(rate)}});
  }
  for (const std::string& text : flags.queues) {
    const auto [pattern, queue] = rule_of("--queue", text);
    settings.topics.push_back({pattern, {.queue = bridge::parse_queue(queue)}});
  }
  settings.limits = options.limits;
  return settings;
}

/// A bridge outlives whoever reads its output.
void say(const std::string& line) try { print_line(line); } catch (const OutputClosed&) {
  debug("stdout is closed");
}

Exit run_bridge(const Arguments& flags, const Common& common) {
  if (flags.status && *flags.status < 0.01)
    fail(ErrorCode::InvalidArgument, "--status takes a number of seconds from 0.01 up");
  const bridge::Settings settings = settings_of(flags, common.options);
  Executor idle;
  const Interrupt interrupt(idle);
  const bridge::Bridge bridge(settings);

  BridgeStatusView view;
  SteadyTime next_status = deadline_after(duration_of(flags.status));
  for (bool was_ready = false; !interrupt.happened();) {
    if (!was_ready && bridge.is_ready()) {
      was_ready = true;
      const std::string& humble = settings.side.humble.endpoint;
      const std::string& modern = settings.side.modern.endpoint;
      say(common.json ? formatted(R"({{"bridging":{{"humble":{},"modern":{}}}}})",
                                  json_string(humble), json_string(modern))
                      : printable(formatted("Bridging Humble at {} and the modern side at {}",
                                            humble, modern)));
    }
    if (SteadyClock::now() >= next_status) {
      say(common.json ? view.to_json(bridge.status()) : view.to_text(bridge.status()));
      next_status = deadline_after(duration_of(flags.status));
    }
    idle.spin_for(std::min<Duration>(next_status - SteadyClock::now(), was_ready ? forever : 10ms));
  }
  return Exit::Done;
}

}  // namespace

void declare_bridge(Command& root) {
  auto flags = std::make_shared<Arguments>();
  auto& [humble, modern] = flags->side;
  root.verb("bridge", "Join a Humble network to a Jazzy, Kilted or Lyrical one")
      .argument("--humble", &humble.endpoint, "The Humble side's router")
      .argument("--modern", &modern.endpoint, "The modern side's router, which may be the same")
      .argument("--config", &flags->config, "A YAML file with these settings")
      .argument("--humble-domain", &humble.domain, "[--domain]")
      .argument("--modern-domain", &modern.domain, "[--domain]")
      .argument("--humble-interfaces", &humble.interfaces,
                "A folder with the Humble side's definitions; repeatable")
      .argument("--modern-interfaces", &modern.interfaces,
                "The same for the modern side [--interfaces, else its nodes are asked]")
      .argument("--prefix", &flags->prefix, "The namespace of Humble's names on the modern side")
      .argument("--allow", &flags->allow, "Carry only these names, such as '/arm/**'; repeatable")
      .argument("--deny", &flags->deny, "Never carry these names; repeatable")
      .argument("--rate", &flags->rates, "PATTERN=HZ: limit these topics; repeatable")
      .argument("--queue", &flags->queues, "PATTERN=N: let only N messages wait; repeatable")
      .argument("--same-layout", &flags->same_layout,
                "These types, such as 'robot_msgs/**', are the same on Humble; repeatable")
      .argument("--lossy", &flags->lossy,
                "Carry these types also where a field's value is lost; repeatable")
      .argument("--status", &flags->status, "Print the routes every so many seconds")
      .example("rozen bridge --humble robot.local --modern localhost --prefix /robot1")
      .runs([flags](const Common& common) { return run_bridge(*flags, common); });
}

}  // namespace rozen::cli

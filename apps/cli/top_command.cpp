#include <unistd.h>

#include "commands.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "top_terminal.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  top::Settings settings;
  std::optional<double> interval;
  std::optional<double> most_megabytes;
  std::optional<std::size_t> count;
};

std::vector<inspect::Junction> matching_topics(const inspect::Inspector& inspector,
                                               const top::Settings& settings) {
  auto topics = inspect::topology_of(inspector, settings.all).junctions;
  std::erase_if(topics, [&](const inspect::Junction& one) {
    return one.kind != inspect::NameKind::Topic || !top::matches(one, settings.filter);
  });
  return topics;
}

std::string json_line(const inspect::Junction& topic, const inspect::Reading& reading,
                      Duration time) {
  return formatted(
      R"({{"time_ns":{},"topic":{},"types":{},"publishers":{},"subscribers":{},"hz":{},)"
      R"("bytes_per_s":{},"lost":{},"sampled":{}}})",
      time.count(), json_string(topic.name), json_array(topic.types), topic.offering.size(),
      topic.using_it.size(), reading.rate, reading.bytes_per_second, reading.lost,
      reading.is_sampled);
}

void print_readings(inspect::Inspector& inspector, const top::Settings& settings,
                    std::optional<std::size_t> count) {
  const Interrupt interrupt(inspector);
  inspect::Traffic traffic(inspector, settings.traffic);
  for (std::size_t round = 0; round != count; ++round) {
    const auto topics = matching_topics(inspector, settings);
    if (round == 0 && topics.empty())
      warn("no topic {}yet", settings.filter.empty() ? "" : "matches '" + settings.filter + "' ");
    std::set<std::string> published;
    for (const inspect::Junction& topic : topics) {
      if (!topic.offering.empty()) published.insert(topic.name);
    }
    traffic.follow(published);
    traffic.listen_for(settings.traffic.interval);
    if (interrupt.happened()) return;
    if (count && !inspector.link().connected())
      fail(ErrorCode::NoRouter, "lost the router after {} of {} intervals", round, *count);
    auto readings = traffic.read();
    const Duration now = std::chrono::system_clock::now().time_since_epoch();
    for (const inspect::Junction& topic : topics)
      print_line(json_line(topic, readings[topic.name], now));
  }
}

Exit run_top(const Arguments& arguments, const Common& common) {
  if (arguments.interval.value_or(1) < 0.1)
    fail(ErrorCode::InvalidArgument, "--interval must be 0.1 or more");
  if (arguments.count && !common.json) fail(ErrorCode::InvalidArgument, "--count needs --json");
  const bool has_terminal =
      isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb";
  if (!common.json && !has_terminal)
    fail(ErrorCode::InvalidArgument, "top needs a terminal; with --json it prints lines instead");

  top::Settings settings = arguments.settings;
  if (arguments.interval) settings.traffic.interval = duration_of(arguments.interval);
  if (arguments.most_megabytes)
    settings.traffic.most_bytes_per_second = *arguments.most_megabytes * 1e6;
  inspect::Inspector inspector(common.options);
  if (common.json) {
    print_readings(inspector, settings, arguments.count);
  } else {
    top::show(inspector, settings);
  }
  return Exit::Done;
}

}  // namespace

void declare_top(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  root.verb("top", "Watch nodes and topics live")
      .argument("filter", &arguments->settings.filter,
                "Only topics with this in their name or type")
      .flag("-a,--all", &arguments->settings.all, "With what is hidden, and what every node has")
      .argument("-i,--interval", &arguments->interval, "Seconds between measurements [1]")
      .argument("--sample-above", &arguments->most_megabytes,
                "Only glance at a topic of more MB/s than this; 0 listens to all [1]")
      .argument("--count", &arguments->count, "With --json, stop after this many intervals")
      .example("rozen top camera --connect robot.local")
      .runs([arguments](const Common& common) { return run_top(*arguments, common); });
}

}  // namespace rozen::cli

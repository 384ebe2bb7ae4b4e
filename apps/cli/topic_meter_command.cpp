#include <list>
#include <memory>

#include "commands.hpp"
#include "inspect/as_json.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "topic_options.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

using inspect::Measurement;
using inspect::Spread;

std::string spread_line(const Spread& spread, std::size_t window) {
  return formatted("\tmin: {:.3f}s max: {:.3f}s std dev: {:.5f}s window: {}\n", spread.min,
                   spread.max, spread.deviation, window);
}

std::string rate_text(const Measurement& now) {
  if (!now.received_rate || !now.period) return "";
  return formatted("average rate: {:.3f}\n{}\tsent: {} received: {:.3f} Hz lost: {}\n",
                   *now.received_rate, spread_line(*now.period, now.count),
                   now.sent_rate ? formatted("{:.3f} Hz", *now.sent_rate) : "unknown",
                   *now.received_rate, now.lost);
}

std::string bandwidth_text(const Measurement& now) {
  if (!now.bytes_per_second || !now.size) return "";
  const auto in_unit = [rate = *now.bytes_per_second](double bytes) {
    return rate < 1e3   ? formatted("{:.0f} B", bytes)
           : rate < 1e6 ? formatted("{:.2f} KB", bytes / 1e3)
                        : formatted("{:.2f} MB", bytes / 1e6);
  };
  return formatted("{}/s from {} messages\n\tMessage size mean: {} min: {} max: {}\n",
                   in_unit(*now.bytes_per_second), now.count, in_unit(now.size->mean),
                   in_unit(now.size->min), in_unit(now.size->max));
}

std::string delay_text(const Measurement& now) {
  const std::optional<Spread>& delay = now.stamp_age ? now.stamp_age : now.latency;
  if (!delay) return "";
  std::string text =
      formatted("average delay: {:.3f}\n{}", delay->mean, spread_line(*delay, now.count));
  if (now.latency)
    text += formatted("\tsince it was sent: {:.5f}s{}\n", now.latency->mean,
                      now.stamp_age ? "" : " (it has no stamp)");
  return text;
}

struct Verb {
  const char* name;
  const char* description;
  std::size_t window;
  /// Empty until there is enough to say.
  std::string (*text_of)(const Measurement&);
};

struct Arguments {
  std::vector<std::string> topics;
  std::optional<std::size_t> window;
  bool all = false;
  bool wall_time = false;
  StopArguments stop;
  EndpointArguments endpoint;
};

struct Watched : inspect::Meter {
  using Meter::Meter;
  std::uint64_t reported = 0;  ///< How many messages had come by the last report.
  int silent_seconds = 0;
};

/// Returns what to print for a topic, if anything is new.
std::string report(Watched& meter, const Verb& verb, bool json, bool is_named) {
  const std::uint64_t received = meter.tap().statistics().received;
  const std::string& topic = meter.tap().topic();
  if (received == meter.reported) {
    constexpr int worth_saying = 3;
    if (received != 0 && ++meter.silent_seconds == worth_saying)
      warn("no new message for {} s: {}", worth_saying, meter.tap().explain_silence());
    return "";
  }
  const Measurement now = meter.measure();
  const std::string text = verb.text_of(now);
  if (text.empty()) return "";
  meter.reported = received;
  meter.silent_seconds = 0;
  if (json) return formatted("{{\"topic\":{},{}\n", json_string(topic), to_json(now).substr(1));
  return is_named ? formatted("{}:\n{}", topic, text) : text;
}

Exit measure(const Verb& verb, const Arguments& arguments, const Common& common) {
  if (arguments.window == 0U) fail(ErrorCode::InvalidArgument, "--window must be 1 or more");
  if (arguments.all != arguments.topics.empty())
    fail(ErrorCode::InvalidArgument, "give topics or --all");
  arguments.stop.wanted();
  inspect::MeterOptions options{.window = arguments.window.value_or(verb.window),
                                .needs_stamp = verb.text_of == delay_text,
                                .use_sim_time = common.use_sim_time && !arguments.wall_time,
                                .qos = arguments.endpoint.qos()};
  if (arguments.window) options.least_span = {};

  inspect::Inspector inspector(arguments.endpoint.options(common));
  const Interrupt interrupt(inspector);
  std::list<Watched> meters;
  std::vector<std::string> topics = arguments.topics;
  if (arguments.all) {
    for (const TopicInfo& topic : inspector.topics(false)) {
      if (topic.publishers != 0) topics.push_back(topic.name);
    }
  }
  for (const std::string& topic : topics) {
    const Watched& meter = meters.emplace_back(inspector, topic, options);
    if (verb.text_of == bandwidth_text && !common.json)
      print_line(formatted("Subscribed to [{}]", meter.tap().topic()));
  }
  std::size_t reports = 0;
  const Timer timer = inspector.node().timer(std::chrono::seconds(1), [&] {
    std::string text;
    for (Watched& meter : meters) text += report(meter, verb, common.json, meters.size() > 1);
    print(text);
    if (text.empty() || reports++ != 0 || arguments.all) return;
    for (const Watched& meter : meters) {
      if (meter.tap().statistics().received == 0)
        warn("no message yet: {}", meter.tap().explain_silence());
    }
  });
  arguments.stop.spin(inspector, reports, [&] {
    std::vector<std::string> reasons;
    for (const Watched& meter : meters) {
      reasons.push_back(formatted("{}, and {} message(s) came", meter.tap().explain_silence(),
                                  meter.tap().statistics().received));
    }
    if (options.use_sim_time) reasons.emplace_back("--use-sim-time needs /clock to advance");
    return join(reasons, "; ");
  });
  return Exit::Done;
}

}  // namespace

void declare_topic_meters(Command& topic) {
  for (const Verb verb :
       {Verb{"hz", "Measure a topic's sent rate, received rate and loss", 10000, rate_text},
        Verb{"bw", "Measure a topic's bandwidth", 100, bandwidth_text},
        Verb{"delay", "Measure how old a topic's stamps are when they arrive", 10000,
             delay_text}}) {
    auto arguments = std::make_shared<Arguments>();
    Command command = topic.verb(verb.name, verb.description);
    arguments->stop.declare(command, "report");
    command.argument("topic", &arguments->topics, "One or more, such as /scan")
        .flag("-a,--all", &arguments->all, "All that have a publisher now")
        .argument("-w,--window", &arguments->window,
                  formatted("How many of the newest messages count [{}]", verb.window))
        .flag("--wall-time", &arguments->wall_time, "Go by this machine's clock, even with -s")
        .example(formatted("rozen topic {} /scan", verb.name))
        .runs([=](const Common& common) { return measure(verb, *arguments, common); });
    arguments->endpoint.declare(command);
  }
}

}  // namespace rozen::cli

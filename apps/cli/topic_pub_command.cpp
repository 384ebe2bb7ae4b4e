#include <memory>

#include "commands.hpp"
#include "inspect/text_publisher.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string topic;
  std::string type;
  std::string values = "{}";
  std::optional<double> rate;
  bool once = false;
  std::optional<std::size_t> times;
  std::optional<std::size_t> print_every;
  std::optional<std::size_t> wait_for;
  std::optional<double> max_wait;
  std::optional<double> keep_alive;
  std::string reliability;
  std::string durability;
  std::optional<std::size_t> depth;
};

inspect::QosChoice qos_of(const Arguments& arguments) {
  inspect::QosChoice qos{.depth = arguments.depth};
  if (!arguments.reliability.empty()) {
    qos.reliability =
        arguments.reliability == "reliable" ? Reliability::Reliable : Reliability::BestEffort;
  }
  if (!arguments.durability.empty()) {
    qos.durability =
        arguments.durability == "volatile" ? Durability::Volatile : Durability::TransientLocal;
  }
  return qos;
}

void check_usage(const Arguments& arguments) {
  if (arguments.once && arguments.times)
    fail(ErrorCode::InvalidArgument, "give --once or --times, not both");
  // An unset shell variable would otherwise send a command of all zeros.
  if (arguments.values.empty())
    fail(ErrorCode::InvalidArgument,
         "the values are empty: write '{{}}' for a message of defaults");
  // Taking 0 for "no limit" would repeat a command that was meant not to be sent.
  if (arguments.times == 0U) fail(ErrorCode::InvalidArgument, "--times must be 1 or more");
  if (arguments.rate.value_or(1) < 1e-6) fail(ErrorCode::InvalidArgument, "--rate must be above 0");
}

Exit publish(const Arguments& arguments, const Common& common) {
  check_usage(arguments);
  const std::optional<std::size_t> times = arguments.once ? 1 : arguments.times;
  const std::size_t subscribers = arguments.wait_for.value_or(times ? 1 : 0);

  inspect::Inspector inspector(common.options);
  const Interrupt interrupt(inspector);
  inspect::TextPublisher publisher(inspector, arguments.topic, arguments.type, arguments.values,
                                   qos_of(arguments));

  Timer hint = inspector.node().timer(std::chrono::seconds(1), [&] {
    log(LogLevel::Info,
        formatted("waiting for {} matching subscription(s) to {}", subscribers, publisher.topic()));
    hint.close();
  });
  const bool matched = publisher.wait_for_subscribers(subscribers, duration_of(arguments.max_wait));
  hint.close();
  if (interrupt.happened()) return times ? Exit::Failed : Exit::Done;
  if (!matched && subscribers != 0) {
    fail(ErrorCode::Timeout,
         "nothing was published: {} matching subscription(s) to {} could not be reached in time",
         subscribers, publisher.topic());
  }

  std::size_t sent = 0;
  const std::size_t print_every = arguments.print_every.value_or(1);
  const auto send = [&] {
    if (!inspector.link().connected()) {
      if (times) fail(ErrorCode::NoRouter, "lost the router after {} of {} messages", sent, *times);
      return;
    }
    const std::string message = publisher.publish();
    if (++sent; print_every == 0 || sent % print_every != 0) return;
    try {
      print_line(common.json ? message : formatted("publishing #{}: {}", sent, message));
    } catch (const OutputClosed&) {
      // The messages that were asked for go out whether or not anyone reads about them.
      if (!times) throw;
    }
  };
  send();
  Timer repeat = inspector.node().timer(duration_of(1 / arguments.rate.value_or(1)), send);
  const bool complete = inspector.spin_until([&] { return sent == times; });
  repeat.close();
  if (times && !complete)
    fail(ErrorCode::Closed, "interrupted after {} of {} messages", sent, *times);
  if (complete && arguments.keep_alive) inspector.spin_for(duration_of(arguments.keep_alive));
  return Exit::Done;
}

}  // namespace

void declare_topic_pub(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  topic.verb("pub", "Publish a message")
      .required("topic", &arguments->topic, "Such as /chatter")
      .required("type", &arguments->type, "Such as std_msgs/msg/String")
      .argument("values", &arguments->values,
                "YAML or JSON; fields that are left out take their default")
      .argument("-r,--rate", &arguments->rate, "Messages a second [1]")
      .flag("-1,--once", &arguments->once, "Publish one message")
      .argument("-t,--times", &arguments->times, "Publish this many messages")
      .argument("-p,--print", &arguments->print_every, "Print only every Nth message [1]")
      .argument("-w,--wait-matching-subscriptions", &arguments->wait_for,
                "First wait for this many subscriptions [1 with --once or --times, else 0]")
      .argument("--max-wait-time-secs", &arguments->max_wait, "Fail if they have not come by then")
      .argument("--keep-alive", &arguments->keep_alive,
                "Stay this many seconds after the last message [0]")
      .choice("--qos-reliability", &arguments->reliability, {"reliable", "best_effort"},
              "[reliable]")
      .choice("--qos-durability", &arguments->durability, {"volatile", "transient_local"},
              "[transient_local if a subscription is]")
      .argument("--qos-depth", &arguments->depth, "[10, or 1 if transient local]")
      .example("rozen topic pub --once /cmd_vel geometry_msgs/msg/Twist '{linear: {x: 0.1}}'")
      .runs([arguments](const Common& common) { return publish(*arguments, common); });
}

}  // namespace rozen::cli

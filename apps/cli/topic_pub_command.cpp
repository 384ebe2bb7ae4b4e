#include <memory>

#include "commands.hpp"
#include "inspect/text_publisher.hpp"
#include "output.hpp"
#include "support/files.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "topic_options.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string topic;
  std::optional<std::string> type;
  std::optional<std::string> values;
  bool from_stdin = false;
  std::optional<double> rate;
  bool once = false;
  std::optional<std::size_t> times;
  std::optional<std::size_t> print_every;
  std::optional<std::size_t> wait_for;
  std::optional<double> max_wait;
  std::optional<double> keep_alive;
  EndpointArguments endpoint;
};

/// Settles which of the arguments is the type, and reads the values.
void settle_values(Arguments& arguments, const Limits& limits) {
  const auto is_values = [](const std::string& text) {
    return text.empty() || text.find_first_of(":{") != std::string::npos;
  };
  if (arguments.type && !arguments.values && is_values(*arguments.type))
    std::swap(arguments.type, arguments.values);
  if (!arguments.from_stdin) return;
  if (arguments.values) fail(ErrorCode::InvalidArgument, "give values or --stdin, not both");
  arguments.values = read_up_to("/dev/stdin", limits.message_bytes, ErrorCode::BadValue);
  if (arguments.values->size() > limits.message_bytes)
    fail(ErrorCode::LimitExceeded, "stdin is over the message limit of {} bytes",
         limits.message_bytes);
}

/// For a topic that nobody has, which may be a slip of the hand.
std::string nearest_hint(const inspect::Inspector& inspector, const std::string& topic) {
  std::vector<std::string> heard;
  for (const TopicInfo& other : inspector.topics(false)) {
    if (other.subscriptions != 0) heard.push_back(other.name);
  }
  const std::string near = nearest(topic, heard);
  return near.empty() || near == topic ? "" : "; the nearest topic with one is " + near;
}

void check_usage(const Arguments& arguments) {
  if (arguments.once && arguments.times)
    fail(ErrorCode::InvalidArgument, "give --once or --times, not both");
  // An unset shell variable would otherwise send a command of all zeros.
  if (arguments.values && trim(*arguments.values).empty())
    fail(ErrorCode::InvalidArgument,
         "the values are empty: write '{{}}' for a message of defaults");
  // Taking 0 for "no limit" would repeat a command that was meant not to be sent.
  if (arguments.times == 0U) fail(ErrorCode::InvalidArgument, "--times must be 1 or more");
  if (arguments.rate.value_or(1) < 1e-6) fail(ErrorCode::InvalidArgument, "--rate must be above 0");
}

Exit publish(Arguments& arguments, const Common& common) {
  settle_values(arguments, common.options.limits);
  check_usage(arguments);
  if (common.use_sim_time)
    warn("the rate, `now` and `auto` go by this machine's clock, not /clock");
  const std::optional<std::size_t> times = arguments.once ? 1 : arguments.times;
  const std::size_t subscribers = arguments.wait_for.value_or(times ? 1 : 0);

  inspect::Inspector inspector(arguments.endpoint.options(common));
  const Interrupt interrupt(inspector);
  inspect::TextPublisher publisher(inspector, arguments.topic, arguments.type.value_or(""),
                                   arguments.values.value_or("{}"), arguments.endpoint.qos());

  Timer hint = inspector.node().timer(std::chrono::seconds(1), [&] {
    log(LogLevel::Info, formatted("waiting for {} matching subscription(s) to {}{}", subscribers,
                                  publisher.topic(), nearest_hint(inspector, publisher.topic())));
    hint.close();
  });
  const bool matched = publisher.wait_for_subscribers(subscribers, duration_of(arguments.max_wait));
  hint.close();
  if (interrupt.happened()) return times ? Exit::Failed : Exit::Done;
  if (!matched && subscribers != 0) {
    fail(ErrorCode::Timeout,
         "nothing was published: {} matching subscription(s) to {} could not be reached in time{}",
         subscribers, publisher.topic(), nearest_hint(inspector, publisher.topic()));
  }

  if (inspector.others(publisher.topic(), EntityKind::Subscription).empty())
    warn("nothing subscribes to {} yet{}", publisher.topic(),
         nearest_hint(inspector, publisher.topic()));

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
  // A frozen link still counts as connected.
  if (complete && !inspector.link().wait_for_graph(std::chrono::seconds(5)))
    fail(ErrorCode::Timeout, "the router does not answer, so the messages may not have arrived");
  if (complete && arguments.keep_alive) inspector.spin_for(duration_of(arguments.keep_alive));
  return Exit::Done;
}

}  // namespace

void declare_topic_pub(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  Command command = topic.verb("pub", "Publish a message");
  command.required("topic", &arguments->topic, "Such as /chatter")
      .argument("type", &arguments->type, "Such as std_msgs/msg/String [that of the topic]")
      .argument("values", &arguments->values,
                "YAML or JSON; fields that are left out take their default")
      .flag("--stdin", &arguments->from_stdin, "Read the values from stdin")
      .argument("-r,--rate", &arguments->rate, "Messages a second [1]")
      .flag("-1,--once", &arguments->once, "Publish one message")
      .argument("-t,--times", &arguments->times, "Publish this many messages")
      .argument("-p,--print", &arguments->print_every, "Print only every Nth message [1]")
      .argument("-w,--wait-matching-subscriptions", &arguments->wait_for,
                "First wait for this many subscriptions [1 with --once or --times, else 0]")
      .argument("--max-wait-time-secs,--timeout", &arguments->max_wait,
                "Fail if they have not come by then")
      .argument("--keep-alive", &arguments->keep_alive,
                "Stay this many seconds after the last message [0]")
      .example("rozen topic pub --once /cmd_vel '{linear: {x: 0.1}}'")
      .runs([arguments](const Common& common) { return publish(*arguments, common); });
  arguments->endpoint.declare(command);
}

}  // namespace rozen::cli

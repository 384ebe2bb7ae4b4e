#include <memory>

#include "commands.hpp"
#include "inspect/tap.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string topic;
  std::string type;
  bool once = false;
  std::optional<std::size_t> count;
  std::optional<double> timeout;
  bool full_length = false;
  std::optional<std::size_t> truncate_length;
};

Exit echo(const Arguments& arguments, const Common& common) {
  if (arguments.once && arguments.count)
    fail(ErrorCode::InvalidArgument, "give --once or --count, not both");
  const std::optional<std::size_t> wanted = arguments.once ? 1 : arguments.count;
  const YamlOptions yaml{.truncate_length =
                             arguments.full_length ? 0 : arguments.truncate_length.value_or(128)};

  inspect::Inspector inspector(common.options);
  const Interrupt interrupt(inspector);
  std::size_t shown = 0;
  std::string text;
  inspect::Tap tap(inspector, arguments.topic, {.type = arguments.type},
                   [&](const Sample& sample, const TextCodec* codec) {
                     text.clear();
                     if (common.json) {
                       codec->append_json(sample.payload, text);
                     } else {
                       codec->append_yaml(sample.payload, text, yaml);
                     }
                     print(text.append(common.json ? "\n" : "---\n"));
                     ++shown;
                   });
  Timer hint = inspector.node().timer(std::chrono::seconds(2), [&] {
    if (shown == 0) warn("no message yet: {}", tap.explain_silence());
    hint.close();
  });

  const bool complete =
      inspector.spin_until([&] { return shown == wanted; }, duration_of(arguments.timeout));
  if (complete || interrupt.happened() || (!wanted && shown != 0)) return Exit::Done;
  fail(ErrorCode::Timeout, "{} within {} s: {}",
       shown == 0 ? "no message" : formatted("only {} of {} messages", shown, wanted.value_or(0)),
       arguments.timeout.value_or(0), tap.explain_silence());
}

}  // namespace

void declare_topic_echo(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  topic.verb("echo", "Print a topic's messages")
      .required("topic", &arguments->topic, "Such as /chatter")
      .argument("type", &arguments->type, "Such as std_msgs/msg/String [that of the publishers]")
      .flag("--once", &arguments->once, "Stop after one message")
      .argument("--count", &arguments->count, "Stop after this many messages")
      .argument("--timeout", &arguments->timeout,
                "Stop after this many seconds; a failure if too few came")
      .flag("-f,--full-length", &arguments->full_length, "Cut no array or string; JSON never does")
      .argument("-l,--truncate-length", &arguments->truncate_length,
                "Cut arrays and strings here [128]")
      .example("rozen topic echo /joint_states --once --json")
      .runs([arguments](const Common& common) { return echo(*arguments, common); });
}

}  // namespace rozen::cli

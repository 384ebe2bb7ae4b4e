#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>

#include "commands.hpp"
#include "inspect/message_view.hpp"
#include "inspect/tap.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "topic_image_saver.hpp"
#include "topic_options.hpp"
#include "waiting.hpp"
#include "wire/qos.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::string topic;
  std::string type;
  std::vector<std::string> fields;
  bool full_length = false;
  std::optional<std::size_t> truncate_length;
  bool no_arrays = false;
  bool no_strings = false;
  bool csv = false;
  bool raw = false;
  bool flow_style = false;
  bool message_info = false;
  bool clear = false;
  bool lost_messages = false;
  bool no_lost_messages = false;
  std::optional<std::string> image_path;
  bool overwrite = false;
  std::optional<std::string> filter;
  StopArguments stop;
  EndpointArguments endpoint;
};

void check_usage(const Arguments& arguments, bool json) {
  const auto refuse_if = [](bool wrong, const char* reason) {
    if (wrong) throw Error(ErrorCode::InvalidArgument, reason);
  };
  const bool saves = arguments.image_path.has_value();
  refuse_if(arguments.filter.has_value(), "--filter needs Python: pipe --json into jq instead");
  refuse_if(std::ranges::count(std::array{arguments.csv, arguments.raw, saves}, true) > 1,
            "give only one of --csv, --raw and --save-image");
  refuse_if(arguments.csv && json, "give --csv or --json, not both");
  refuse_if((arguments.raw || saves) && !arguments.fields.empty(),
            "--raw and --save-image take the whole message, not a --field");
  refuse_if(arguments.overwrite && !saves, "--overwrite goes with --save-image");
  refuse_if(std::ranges::count(arguments.fields, "") != 0, "--field is empty");
  arguments.stop.wanted();
}

inspect::ViewOptions view_options(const Arguments& arguments) {
  inspect::ViewOptions options{arguments.fields, !arguments.no_arrays, !arguments.no_strings,
                               arguments.full_length ? 0 : arguments.truncate_length.value_or(128)};
  // ros2 writes `poses.[3]`.
  for (std::string& path : options.fields) {
    for (std::size_t at = 0; (at = path.find(".[")) != std::string::npos;) path.erase(at, 1);
  }
  return options;
}

std::string python_bytes(const Payload& payload) {
  std::string text = "b'";
  for (const std::uint8_t byte : payload.to_vector()) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\'' && byte != '\\';
    text += is_plain ? std::string(1, static_cast<char>(byte)) : "\\x" + to_hex({&byte, 1});
  }
  return text + "'";
}

/// Turns each message into what is printed for it.
class Printer {
 public:
  Printer(const Arguments& arguments, const Common& common)
      : arguments_(arguments), common_(common) {
    if (arguments.image_path)
      saver_.emplace(*arguments.image_path, arguments.stop.wanted() != 1U, arguments.overwrite);
  }

  void show(const Sample& sample, const TextCodec* codec) {
    std::string text = body(sample.payload, codec);
    if (arguments_.message_info) text = with_info(sample.info, text);
    if (common_.json || arguments_.csv) text += '\n';
    if (arguments_.clear && isatty(STDOUT_FILENO) != 0) text.insert(0, "\x1b[H\x1b[2J");
    print(text);
    ++shown;
  }

  std::size_t shown = 0;

 private:
  std::string body(const Payload& payload, const TextCodec* codec) {
    if (arguments_.raw)
      return common_.json ? json_string(to_hex(payload.to_vector()))
                          : python_bytes(payload) + "\n---\n";
    if (saver_) {
      const std::string path = saver_->save(codec->type()->name, payload);
      return common_.json ? formatted(R"({{"path":{}}})", json_string(path))
                          : printable(path) + "\n";
    }
    auto& view = views_[codec->type()];
    if (!view)
      view = std::make_unique<inspect::MessageView>(*codec, view_options(arguments_),
                                                    common_.options.limits);
    if (common_.json) return view->to_json(payload);
    if (arguments_.csv) return view->to_csv(payload);
    return arguments_.flow_style ? view->to_json(payload) + "\n---\n" : view->to_yaml(payload);
  }

  std::string with_info(const MessageInfo& info, const std::string& text) const {
    const auto sent = info.source_time.time_since_epoch().count();
    const auto received = info.receive_time.time_since_epoch().count();
    if (common_.json)
      return formatted(R"({{"source_timestamp":{},"received_timestamp":{},)"
                       R"("publication_sequence_number":{},"message":{}}})",
                       sent, received, info.sequence, text);
    if (arguments_.csv)
      return formatted("{},{},{},{},{}", sent, received, info.sequence, shown + 1, text);
    return formatted(
        "publication_sequence_number: {}\nreceived_timestamp: {}\nreception_sequence_number: {}\n"
        "source_timestamp: {}\n---\n{}",
        info.sequence, received, shown + 1, sent, text);
  }

  const Arguments& arguments_;
  const Common& common_;
  std::optional<ImageSaver> saver_;
  std::map<TypePtr, std::unique_ptr<inspect::MessageView>> views_;
};

void warn_of_unread_history(const inspect::Inspector& inspector, const std::string& topic) {
  const auto publishers = inspector.others(topic, EntityKind::Publisher);
  const auto latched = std::ranges::count_if(publishers, wire::is_latched, &Entity::qos);
  if (latched == 0 || latched == std::ssize(publishers)) return;
  warn(
      "only some publishers of {} are transient local, so all are heard from now on. "
      "--qos-durability transient_local also shows what they have kept",
      topic);
}

Exit echo(Arguments& arguments, const Common& common) {
  check_usage(arguments, common.json);
  if (arguments.image_path) arguments.stop.stop_after_one_by_default();
  Printer printer(arguments, common);
  inspect::Inspector inspector(arguments.endpoint.options(common));
  const Interrupt interrupt(inspector);
  const inspect::QosChoice qos = arguments.endpoint.qos();
  const inspect::Tap tap(inspector, arguments.topic,
                         {.type = arguments.type,
                          .needs_layout = !arguments.raw,
                          .qos = qos,
                          .warn_of_losses = !arguments.no_lost_messages},
                         std::bind_front(&Printer::show, &printer));
  if (!qos.durability && !qos.profile) warn_of_unread_history(inspector, tap.topic());
  arguments.stop.spin(inspector, printer.shown, [&] { return tap.explain_silence(); });
  return Exit::Done;
}

}  // namespace

void declare_topic_echo(Command& topic) {
  auto arguments = std::make_shared<Arguments>();
  Command command = topic.verb("echo", "Print a topic's messages");
  arguments->stop.declare(command, "message");
  command.required("topic", &arguments->topic, "Such as /chatter")
      .argument("type", &arguments->type, "Such as std_msgs/msg/String [that of the publishers]")
      .argument("--field", &arguments->fields, "Only this part, such as poses[0].pose; repeatable")
      .flag("--csv", &arguments->csv, "A row of comma-separated values for each message")
      .argument("--save-image", &arguments->image_path,
                "Save an image as this .png, .jpg or .npy file; numbered ones with --count")
      .flag("--overwrite", &arguments->overwrite, "Let --save-image replace files")
      .flag("-f,--full-length", &arguments->full_length, "Cut no array or string; JSON never does")
      .argument("-l,--truncate-length", &arguments->truncate_length,
                "Cut arrays and strings here [128]")
      .flag("--no-arr", &arguments->no_arrays, "Describe arrays in place of printing them")
      .flag("--no-str", &arguments->no_strings, "The same for strings")
      .flag("--flow-style", &arguments->flow_style, "Each message on one line")
      .flag("--raw", &arguments->raw, "The CDR bytes")
      .flag("-i,--include-message-info", &arguments->message_info,
            "With the times and the sequence number")
      .flag("-c,--clear", &arguments->clear, "Clear the terminal before each message")
      .flag("--lost-messages", &arguments->lost_messages, "No effect: that is the default")
      .flag("--no-lost-messages", &arguments->no_lost_messages, "Do not warn of lost messages")
      .argument("--filter", &arguments->filter, "Refused: pipe --json into jq instead")
      .example("rozen topic echo /pose --field pose.position --csv")
      .runs([arguments](const Common& common) { return echo(*arguments, common); });
  arguments->endpoint.declare(command);
}

}  // namespace rozen::cli

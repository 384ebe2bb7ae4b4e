#include <array>
#include <csignal>
#include <ctime>
#include <memory>

#include "bag/outlet.hpp"
#include "bag/recorder.hpp"
#include "bag_command.hpp"
#include "output.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  std::optional<std::string> output;
  std::vector<std::string> topics;
  bag::Choice choice;
  bool all = false;
  bool unpublished = false;
  bool no_discovery = false;
  std::optional<std::size_t> file_bytes;
  std::optional<double> file_seconds;
  std::optional<std::size_t> cache_bytes;
  std::optional<double> duration;
  std::optional<std::string> qos_path;
  std::vector<std::string> custom_data;
  std::string preset;
  std::string compression_mode;
  std::string compression_format;
  // Accepted for scripts.
  std::string storage;
  std::string serialization;
  std::optional<std::size_t> polling_interval;
  bool no_keyboard = false;
};

std::string dated_name() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 64> name{};
  std::strftime(name.data(), name.size(), "rosbag2_%Y_%m_%d-%H_%M_%S", localtime_r(&now, &parts));
  return name.data();
}

BagCompression compression_of(const Arguments& arguments) {
  if (arguments.compression_format == "lz4") return BagCompression::Lz4;
  if (arguments.preset == "zstd_small") return BagCompression::ZstdSmall;
  const bool has_mode = !arguments.compression_mode.empty() && arguments.compression_mode != "none";
  return has_mode || arguments.compression_format == "zstd" || arguments.preset == "zstd_fast"
             ? BagCompression::Zstd
             : BagCompression::None;
}

bag::RecorderOptions recorder_options(const Arguments& arguments, const Common& common) {
  bag::RecorderOptions options{.choice = arguments.choice,
                               .discovers = !arguments.no_discovery,
                               .unpublished = arguments.unpublished,
                               .use_sim_time = common.use_sim_time};
  bag::Choice& choice = options.choice;
  choice.topics.append_range(arguments.topics);
  for (std::string& topic : choice.topics) topic = inspect::Inspector::resolve(topic);
  if (arguments.all) choice.all_topics = choice.all_services = choice.all_actions = true;
  if (!bag::Selection(choice).choice().takes_any())
    fail(ErrorCode::InvalidArgument, "say what to record: topics, --regex or --all");
  if (arguments.qos_path) options.qos = {*arguments.qos_path, common.options.limits};
  if (arguments.cache_bytes.value_or(0) != 0) options.queue_bytes = *arguments.cache_bytes;
  options.on_topic = [](const std::string& topic, const std::string& type) {
    log(LogLevel::Info, formatted("subscribed to {} ({})", topic, type));
  };
  return options;
}

BagWriterOptions writer_options(const Arguments& arguments, const inspect::Link& link) {
  BagWriterOptions options{.compression = compression_of(arguments), .limits = link.options.limits};
  if (arguments.file_bytes.value_or(0) != 0) options.file_bytes = arguments.file_bytes;
  if (arguments.file_seconds.value_or(0) != 0)
    options.file_duration = duration_of(arguments.file_seconds);
  // The network tells only Humble from the rest.
  if (bag::is_mostly_humble(link.graph())) options.distro = Distro::Humble;
  return options;
}

void report(const std::string& path, const std::vector<bag::TopicTally>& tallies, bool json) {
  bag::TopicTally total;
  std::vector<std::string> entries;
  const auto counts = [](const bag::TopicTally& tally) {
    return formatted(R"("messages":{},"lost":{},"dropped":{},"missed":{})", tally.recorded,
                     tally.lost, tally.dropped, tally.missed);
  };
  for (const bag::TopicTally& tally : tallies) {
    total.recorded += tally.recorded;
    total.lost += tally.lost;
    total.dropped += tally.dropped;
    total.missed += tally.missed;
    entries.push_back(formatted(R"({{"name":{},"type":{},{}}})", json_string(tally.name),
                                json_string(tally.type), counts(tally)));
  }
  if (total.recorded == 0) warn("no message was recorded");
  print_line(json ? formatted(R"({{"path":{},{},"topics":[{}]}})", json_string(path), counts(total),
                              join(entries, ","))
                  : formatted("recorded {} messages of {} topics to {}", total.recorded,
                              tallies.size(), printable(path)));
}

/// Warns of them, and keeps them with the recording.
void note_gaps(const std::vector<bag::TopicTally>& tallies, BagWriter& writer) {
  std::vector<std::string> gaps;
  for (const bag::TopicTally& tally : tallies) {
    if (tally.lost + tally.dropped + tally.missed == 0) continue;
    warn(
        "{} lacks messages: {} lost on the network, {} dropped while the disk was behind, and {} "
        "sent before the recorder had subscribed",
        tally.name, tally.lost, tally.dropped, tally.missed);
    gaps.push_back(formatted("{}: {}", tally.name, tally.lost + tally.dropped + tally.missed));
  }
  if (!gaps.empty()) writer.set_custom_data("missing_messages", join(gaps, ", "));
}

Exit record(const Arguments& arguments, const Common& common) {
  if (arguments.storage == "sqlite3")
    fail(ErrorCode::InvalidArgument, "rozen reads SQLite, but records only MCAP");
  for (const std::string& pair : arguments.custom_data) {
    if (!pair.contains('='))
      fail(ErrorCode::InvalidArgument, "--custom-data takes KEY=VALUE, not '{}'", pair);
  }
  bag::RecorderOptions options = recorder_options(arguments, common);
  const std::string path = arguments.output.value_or(dated_name());
  // A limit on a file's size is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  inspect::Link link(common.options);
  const Interrupt interrupt(link.executor());
  BagWriter writer(path, writer_options(arguments, link));
  for (const std::string& pair : arguments.custom_data)
    writer.set_custom_data(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
  std::vector<bag::TopicTally> tallies;
  try {
    bag::Recorder recorder(link, writer, std::move(options));
    log(LogLevel::Info, formatted("recording to {}; Ctrl-C stops", path));
    link.spin_for(duration_of(arguments.duration));
    tallies = recorder.finish();
    note_gaps(tallies, writer);
    writer.close();
  } catch (const Error& error) {
    fail(error.code(), "{}. The recording has stopped; what {} holds can be read", error.what(),
         path);
  }
  report(path, tallies, common.json);
  return Exit::Done;
}

}  // namespace

void declare_bag_record(Command& parent) {
  auto arguments = std::make_shared<Arguments>();
  bag::Choice& choice = arguments->choice;
  Command command = parent.verb("record", "Record topics, until Ctrl-C");
  command.argument("topic", &arguments->topics, "Such as /scan")
      .argument("-o,--output", &arguments->output, "A folder that does not exist [rosbag2_DATE]")
      .flag("-a,--all", &arguments->all, "All topics, services and actions")
      .flag("--all-topics", &choice.all_topics, "")
      .flag("--all-services", &choice.all_services, "")
      .flag("--all-actions", &choice.all_actions, "");
  declare_choice(command, choice);
  command.flag("--include-hidden-topics", &choice.hidden, "")
      .flag("--include-unpublished-topics", &arguments->unpublished,
            "Subscribe to topics that only have subscriptions so far")
      .flag("--no-discovery", &arguments->no_discovery, "Only the topics that are there now")
      .argument("-b,--max-bag-size", &arguments->file_bytes, "Split into files of this many bytes")
      .argument("-d,--max-bag-duration", &arguments->file_seconds, "Or of this many seconds")
      .argument("--duration", &arguments->duration, "Stop after this many seconds")
      .argument("--max-cache-size", &arguments->cache_bytes,
                "How many bytes of each topic may wait for the disk [100 MiB]")
      .choice("--storage-preset-profile", &arguments->preset,
              {"none", "fastwrite", "zstd_fast", "zstd_small"}, "How to compress [none]")
      .choice("--compression-format", &arguments->compression_format, {"zstd", "lz4"}, "")
      .choice("--compression-mode", &arguments->compression_mode, {"none", "file", "message"},
              "Either compresses the chunks within each file")
      .argument("--qos-profile-overrides-path", &arguments->qos_path, "YAML of QoS by topic")
      .argument("--custom-data...", &arguments->custom_data, "KEY=VALUE, for the metadata")
      .choice("-s,--storage", &arguments->storage, {"mcap", "sqlite3"}, "Only mcap is written")
      .choice("-f,--serialization-format", &arguments->serialization, {"cdr"}, "")
      .argument("-p,--polling-interval", &arguments->polling_interval,
                "No effect: new topics are seen at once")
      .flag("--disable-keyboard-controls", &arguments->no_keyboard, "No effect: there are none")
      .example("rozen bag record -a -o drive_1")
      .runs([arguments](const Common& common) { return record(*arguments, common); });
}

}  // namespace rozen::cli

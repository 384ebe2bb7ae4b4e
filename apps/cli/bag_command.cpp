#include "bag_command.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "inspect/bag_json.hpp"
#include "output.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct InfoArguments {
  BagArguments bag;
  bool only_names = false;
  std::string order = "name";
};

std::string size_text(std::uint64_t bytes) {
  auto size = static_cast<double>(bytes);
  for (const char* unit : {"B", "KiB", "MiB", "GiB"}) {
    if (size < 1024) return formatted("{:.{}f} {}", size, bytes < 1024 ? 0 : 1, unit);
    size /= 1024;
  }
  return formatted("{:.1f} TiB", size);
}

std::string seconds_text(Duration duration) {
  return formatted("{}.{:09}", duration.count() / std::nano::den,
                   std::abs(duration.count() % std::nano::den));
}

std::string time_text(Time time) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm parts{};
  std::array<char, 64> date{};
  std::strftime(date.data(), date.size(), "%b %e %Y %H:%M:%S", localtime_r(&seconds, &parts));
  return formatted("{} ({})", date.data(), seconds_text(time.time_since_epoch()));
}

void print_lines(std::string_view label, const std::vector<std::string>& lines) {
  for (const std::string& line : lines)
    print(formatted("{:<19}{}\n", std::exchange(label, ""), printable(line)));
}

void print_summary(const BagSummary& summary, const std::vector<BagTopic>& topics) {
  std::vector<std::string> files;
  std::vector<std::string> storages;
  std::uint64_t bytes = 0;
  for (const BagFile& file : summary.files) {
    files.push_back(std::filesystem::path(file.path).filename());
    bytes += file.bytes;
    if (!file.storage.empty() && !std::ranges::contains(storages, file.storage))
      storages.push_back(file.storage);
  }
  print_lines("Files:", files);
  print_lines("Bag size:", {size_text(bytes)});
  print_lines("Storage id:", storages);
  print_lines("ROS Distro:", {summary.distro.empty() ? "unknown" : summary.distro});
  print_lines("Duration:", {seconds_text(summary.end - summary.start) + "s"});
  if (summary.count != 0) {
    print_lines("Start:", {time_text(summary.start)});
    print_lines("End:", {time_text(summary.end)});
  }
  print_lines("Messages:", {std::to_string(summary.count)});
  std::vector<std::string> lines;
  lines.reserve(topics.size());
  for (const BagTopic& topic : topics) {
    lines.push_back(formatted("Topic: {} | Type: {} | Count: {} | Serialization Format: {}{}",
                              topic.name, topic.type, topic.count, topic.encoding,
                              topic.layout ? "" : " | No definition"));
  }
  print_lines("Topic information:", lines);
  lines.clear();
  for (const auto& [key, value] : summary.custom_data)
    lines.push_back(formatted("{}={}", key, value));
  print_lines("Custom data:", lines);
}

Exit info(const InfoArguments& arguments, const Common& common) {
  const BagReader reader = arguments.bag.open(common);
  std::vector<BagTopic> topics = reader.topics();
  if (arguments.order == "type") std::ranges::stable_sort(topics, {}, &BagTopic::type);
  if (arguments.order == "count") std::ranges::stable_sort(topics, {}, &BagTopic::count);
  if (arguments.only_names) {
    for (const BagTopic& topic : topics)
      print_line(common.json ? json_string(topic.name) : printable(topic.name));
  } else if (common.json) {
    print_line(inspect::to_json(reader));
  } else {
    print_summary(reader.summary(), topics);
  }
  if (!reader.summary().damage.empty()) throw DamagedBag(reader.summary().damage);
  return Exit::Done;
}

void declare_bag_info(Command& parent) {
  auto arguments = std::make_shared<InfoArguments>();
  Command command = parent.verb("info", "Show what a recording holds");
  arguments->bag.declare_path(command);
  command.flag("-t,--topic-name", &arguments->only_names, "Only the names of its topics")
      .choice("--sort", &arguments->order, {"name", "type", "count"}, "The topics' order [name]")
      .example("rozen bag info drive_1")
      .runs([arguments](const Common& common) { return info(*arguments, common); });
}

}  // namespace

void declare_choice(Command& command, bag::Choice& choice) {
  command.argument("--topics...", &choice.topics, "These topics")
      .argument("--services...", &choice.services, "The events of these services")
      .argument("--actions...", &choice.actions, "The feedback, status and events of these actions")
      .argument("--topic-types...", &choice.types, "The topics of these types")
      .argument("-e,--regex", &choice.regex, "The names that contain this regular expression")
      .argument("--exclude-topics...", &choice.excluded_topics, "Not these")
      .argument("--exclude-services...", &choice.excluded_services, "")
      .argument("--exclude-actions...", &choice.excluded_actions, "")
      .argument("--exclude-topic-types...", &choice.excluded_types, "")
      .argument("-x,--exclude-regex,--exclude", &choice.excluded_regex, "");
}

void BagArguments::declare_path(Command& command) {
  command.required("path", &path_, "A recording's folder, or one .mcap or .db3 file")
      .choice("-s,--storage", &storage_, {"mcap", "sqlite3"}, "No effect: each file tells");
}

void BagArguments::declare_part(Command& command) {
  declare_path(command);
  declare_choice(command, choice_);
  command.argument("--start-offset", &start_offset_, "Start this many seconds into the recording");
}

BagReader BagArguments::open(const Common& common) const {
  const Options& options = common.options;
  return BagReader(path_, {options.interfaces, options.distro, true, options.limits});
}

bag::Choice BagArguments::choice() const {
  bag::Choice chosen = choice_;
  chosen.all = !chosen.takes_any();
  chosen.hidden = true;
  return chosen;
}

Duration BagArguments::start_offset() const { return duration_of(start_offset_.value_or(0)); }

void declare_bag(Command& root) {
  Command parent = root.verb("bag", "Record, play and read recordings");
  declare_bag_record(parent);
  declare_bag_play(parent);
  declare_bag_info(parent);
  declare_bag_cat(parent);
}

}  // namespace rozen::cli

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

#include "bag_command.hpp"
#include "inspect/cell.hpp"
#include "inspect/message_table.hpp"
#include "output.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "waiting.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  BagArguments bag;
  std::optional<double> duration;
  std::optional<std::size_t> count;
  std::vector<std::string> fields;
  bool csv = false;
  bool raw = false;
  bool full_length = false;
};

/// Writes the messages of one topic.
struct Format {
  std::string before_time{};
  std::string after_time{};
  std::string after_message{};
  std::optional<TextCodec> codec{};
  std::optional<inspect::MessageView> view{};
  std::optional<inspect::MessageTable> table{};
};

class Printer {
 public:
  Printer(const Arguments& arguments, const Common& common, const BagReader& reader,
          const bag::Selection& selection)
      : arguments_(arguments),
        common_(common),
        topics_(reader.topics()),
        formats_(reader.topics().size()) {
    for (const BagTopic& topic : topics_) {
      if (topic.count == 0 || !selection.has(topic.name, topic.type)) continue;
      if (topic.layout || arguments.raw) {
        format_of(topic) = make_format(topic);
      } else {
        print_error(topic.why_no_layout);
        skipped += topic.count;
      }
    }
    if (arguments.csv) lay_out_columns();
  }

  void show(const BagMessage& message) {
    Format* const format = format_of(*message.topic).get();
    if (format == nullptr) return;
    const std::size_t before = text_.size();
    try {
      std::array<char, 20> digits;
      const auto time = message.time.time_since_epoch().count();
      text_.append(format->before_time)
          .append(digits.data(), std::to_chars(digits.begin(), digits.end(), time).ptr)
          .append(format->after_time);
      append_message(*format, message.payload);
      text_ += format->after_message;
      ++shown;
    } catch (const Error& error) {
      text_.resize(before);
      ++skipped;
      if (const std::uint64_t faults = ++faults_[message.topic];
          passed_milestone(faults - 1, faults)) {
        print_error(formatted("the message on {} at {} ns is left out ({} so far): {}",
                              message.topic->name, message.time.time_since_epoch().count(), faults,
                              error.what()));
      }
    }
    if (text_.size() >= std::size_t{60} << 10) flush();
  }

  void flush() {
    print(text_);
    text_.clear();
  }

  std::size_t shown = 0;
  std::uint64_t skipped = 0;

 private:
  std::unique_ptr<Format>& format_of(const BagTopic& topic) {
    return formats_[static_cast<std::size_t>(&topic - topics_.data())];
  }

  std::unique_ptr<Format> make_format(const BagTopic& topic) const {
    const Limits& limits = common_.options.limits;
    auto format = std::make_unique<Format>();
    if (!arguments_.raw) format->codec.emplace(topic.layout, limits);
    if (arguments_.csv) {
      format->table.emplace(*format->codec, arguments_.fields, limits);
      format->after_time = "," + inspect::csv_cell(topic.name, 0);
      return format;
    }
    if (!arguments_.raw && (!common_.json || !arguments_.fields.empty())) {
      format->view.emplace(
          *format->codec,
          inspect::ViewOptions{.fields = arguments_.fields,
                               .truncate_length = arguments_.full_length ? 0U : 128},
          limits);
    }
    if (common_.json) {
      format->before_time = formatted(R"({{"topic":{},"type":{},"time_ns":)",
                                      json_string(topic.name), json_string(topic.type));
      format->after_time = R"(,"message":)";
      format->after_message = "}\n";
    } else {
      format->before_time =
          formatted("# {} ({}) at ", printable(topic.name), printable(topic.type));
      format->after_time = " ns\n";
      format->after_message = arguments_.raw ? "\n---\n" : "";
    }
    return format;
  }

  /// Topics of one layout share their columns. Of several, each topic has its own.
  void lay_out_columns() {
    std::vector<std::pair<const BagTopic*, Format*>> shown_topics;
    for (const BagTopic& topic : topics_) {
      if (format_of(topic)) shown_topics.emplace_back(&topic, format_of(topic).get());
    }
    const bool are_alike = std::ranges::all_of(shown_topics, [&](const auto& one) {
      return one.first->layout->hash == shown_topics.front().first->layout->hash;
    });
    text_ = "time_ns,topic";
    std::size_t columns = 0;
    for (const auto& [topic, format] : shown_topics) {
      if (are_alike && columns != 0) break;
      if (!are_alike) format->after_time.append(columns, ',');
      for (const std::string& name : format->table->columns())
        text_ += "," + inspect::csv_cell(are_alike ? name : topic->name + "." + name, 0);
      columns += format->table->columns().size();
    }
    text_ += '\n';
    for (const auto& [topic, format] : shown_topics) {
      if (!are_alike) format->after_message.assign(columns -= format->table->columns().size(), ',');
      format->after_message += '\n';
    }
  }

  void append_message(Format& format, const Payload& payload) {
    if (format.table) {
      text_ += format.table->cells(payload);
    } else if (format.view) {
      text_ += common_.json ? format.view->to_json(payload) : format.view->to_yaml(payload);
    } else if (format.codec) {
      format.codec->append_json(payload, text_);
    } else {
      const std::string hex = to_hex(payload.slices().front());
      text_ += common_.json ? json_string(hex) : hex;
    }
  }

  const Arguments& arguments_;
  const Common& common_;
  const std::vector<BagTopic>& topics_;
  std::vector<std::unique_ptr<Format>> formats_;  // Null for a topic that is not shown.
  std::map<const BagTopic*, std::uint64_t> faults_;
  std::string text_;
};

Exit cat(const Arguments& arguments, const Common& common) {
  if (arguments.csv && (common.json || arguments.raw))
    fail(ErrorCode::InvalidArgument, "--csv goes with neither --json nor --raw");
  if (arguments.raw && !arguments.fields.empty())
    fail(ErrorCode::InvalidArgument, "--raw takes the whole message, not a --field");
  const bag::Selection selection(arguments.bag.choice());
  const BagReader reader = arguments.bag.open(common);
  BagFilter filter{selection.topics_of(reader.topics())};
  if (filter.topics.size() == reader.topics().size()) filter.topics.clear();
  filter.start = bag::time_after(reader.summary().start, arguments.bag.start_offset());
  if (arguments.duration)
    filter.end = bag::time_after(filter.start, duration_of(arguments.duration));

  Printer printer(arguments, common, reader, selection);
  BagMessages messages = reader.messages(filter);
  try {
    for (const BagMessage* next = nullptr;
         printer.shown != arguments.count && (next = messages.next()) != nullptr;) {
      printer.show(*next);
    }
  } catch (const Error&) {
    printer.flush();
    throw;
  }
  printer.flush();
  if (printer.skipped != 0)
    fail(ErrorCode::BadPayload, "{} message(s) could not be decoded", printer.skipped);
  return Exit::Done;
}

}  // namespace

void declare_bag_cat(Command& parent) {
  auto arguments = std::make_shared<Arguments>();
  Command command = parent.verb("cat", "Print a recording's messages, in time order");
  arguments->bag.declare_part(command);
  command.argument("--duration", &arguments->duration, "Stop after this many recorded seconds")
      .argument("--count", &arguments->count, "Stop after this many messages")
      .argument("--field", &arguments->fields, "Only this part, such as pose.position; repeatable")
      .flag("--csv", &arguments->csv, "A row for each message, under the names of the columns")
      .flag("--raw", &arguments->raw, "The recorded bytes, in hex")
      .flag("-f,--full-length", &arguments->full_length, "Cut no array or string in YAML")
      .example("rozen bag cat drive_1 --topics /odom --csv")
      .runs([arguments](const Common& common) { return cat(*arguments, common); });
}

}  // namespace rozen::cli

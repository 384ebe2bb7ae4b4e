// A recording as a folder: its topics, where its files are split, and its metadata.

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "bag/mcap_writer.hpp"
#include "bag/metadata.hpp"
#include "bag/qos_profiles.hpp"
#include "support/report.hpp"
#include "support/unicode.hpp"
#include "types/concatenated.hpp"
#include "wire/qos.hpp"

namespace rozen {

using namespace bag;
namespace fs = std::filesystem;

class BagWriter::Folder {
 public:
  Folder(const std::string& path, const BagWriterOptions& options)
      : options_(options), path_(fs::absolute(path.empty() ? "." : path).lexically_normal()) {
    if (!path_.has_filename()) path_ = path_.parent_path();
    std::error_code failure;
    fs::create_directories(path_.parent_path(), failure);
    const bool is_new = !failure && fs::create_directory(path_, failure);
    if (failure && failure != std::errc::file_exists)
      fail(ErrorCode::Transport, "cannot make {}: {}", path, failure.message());
    if (!is_new) fail(ErrorCode::Refused, "{} exists, and a recording never overwrites", path);
    if (options.distro) metadata.distro = to_string(*options.distro);
    file_ = next_file();
  }

  TopicId add(BagTopic topic) {
    complete(topic);
    const std::string layout = topic.layout ? topic.layout->hash : "";
    auto& namesakes = by_name_[topic.name];
    std::optional<std::size_t> listed;
    for (const TopicId id : namesakes) {
      const Outlet& known = outlet(id);
      const BagTopic& other = metadata.topics[known.topic];
      if (other.type != topic.type || other.hash != topic.hash) continue;
      if (known.layout == layout) return id;
      listed = known.topic;
    }
    if (outlets_.size() == std::numeric_limits<std::uint16_t>::max())
      fail(ErrorCode::LimitExceeded, "an MCAP file holds at most {} topics", outlets_.size());
    // A layout that comes late takes a second channel, which must say the same as the first.
    if (!listed) metadata.topics.push_back(topic);
    const std::size_t index = listed.value_or(metadata.topics.size() - 1);
    const std::vector<Qos>& offered = metadata.topics[index].offered;

    const auto definition =
        std::make_shared<std::string>(topic.layout ? definition_of(*topic.layout) : "");
    const char* const syntax = definition->starts_with('=') ? "ros2idl" : "ros2msg";
    const auto lasts = [](const Qos& qos) {
      return wire::is_latched(qos) && !wire::is_finite(qos.lifespan);
    };
    outlets_.push_back({{topic.name, topic.type, topic.encoding, topic.hash,
                         format_profiles(offered), topic.layout ? syntax : "", definition},
                        index,
                        layout,
                        !offered.empty() && std::ranges::all_of(offered, lasts)});
    file_->add(outlets_.back().channel);
    return namesakes.emplace_back(TopicId{outlets_.size() - 1});
  }

  TopicId topic_for(std::string_view name, const TypePtr& layout) {
    if (const auto namesakes = by_name_.find(name); layout && namesakes != by_name_.end()) {
      for (const TopicId id : namesakes->second) {
        if (outlet(id).layout == layout->hash) return id;
      }
    }
    return add({.name = std::string(name), .layout = layout});
  }

  void write(TopicId id, Time time, const Payload& payload, Time source_time,
             std::uint64_t publisher) {
    const Outlet& to = outlet(id);
    if (time < Time())
      fail(ErrorCode::InvalidArgument, "a message on {} has a negative time", to.channel.topic);
    if (payload.size() > options_.limits.message_bytes) {
      fail(ErrorCode::LimitExceeded, "a message of {} bytes on {} is over the message limit of {}",
           payload.size(), to.channel.topic, options_.limits.message_bytes);
    }
    const Nanoseconds now = time.time_since_epoch().count();
    const Nanoseconds sent = std::max(source_time, Time()).time_since_epoch().count();
    const bool is_repeated = to.is_latched && (options_.file_bytes || options_.file_duration);
    if (is_repeated) {
      std::erase_if(latched_,
                    [&](const Latched& old) { return old.id == id && old.publisher == publisher; });
    }
    if (is_full(now, payload.size())) split(now);
    put(id, now, sent, payload, false);
    has_own_messages_ = true;
    if (!is_repeated) return;
    // A node that restarts again and again is a new publisher each time.
    constexpr std::ptrdiff_t most_publishers = 256;
    if (std::ranges::count(latched_, id, &Latched::id) == most_publishers)
      latched_.erase(std::ranges::find(latched_, id, &Latched::id));
    latched_.push_back({id, publisher, sent, payload.to_vector()});
  }

  void flush() { file_->flush(); }

  void close() {
    finish(*file_, metadata.files.back());
    // Half a file would be taken for damage.
    const fs::path draft = path_ / formatted(".{}", metadata_file);
    File file = File::create(draft);
    file.append(bytes_of(format_metadata(metadata, true)));
    std::error_code failure;
    fs::rename(draft, path_ / metadata_file, failure);
    if (failure)
      fail(ErrorCode::Transport, "cannot move {}: {}", draft.native(), failure.message());
    // Last, since whoever tires of waiting for the disk ends the process.
    for (const Metadata::Part& part : metadata.files) File::open(path_ / part.name).sync();
    file.sync();
  }

  Metadata metadata;
  const pid_t process = getpid();

 private:
  struct Outlet {
    Channel channel;
    std::size_t topic;   // In the metadata.
    std::string layout;  // Its hash, if there is one.
    bool is_latched;
  };
  struct Latched {
    TopicId id;
    std::uint64_t publisher;
    Nanoseconds source_time;
    Payload payload;
  };

  static std::string definition_of(const Type& type) {
    // Given a service's event in .msg syntax, rosbags refuses the whole recording.
    return type.name.contains("/srv/") ? concatenated_idl(type) : concatenated_definition(type);
  }

  static void complete(BagTopic& topic) {
    if (topic.name.empty() || (!topic.layout && topic.type.empty()))
      fail(ErrorCode::InvalidArgument, "a topic of a recording needs a name and a type");
    if (topic.layout) {
      topic.type = topic.layout->name;
      topic.hash = topic.layout->hash;
    }
    // Other readers refuse a whole file for one string that is not UTF-8.
    for (std::string* text : {&topic.name, &topic.type, &topic.hash}) *text = valid_utf8(*text);
    topic.count = 0;
  }

  const Outlet& outlet(TopicId id) const {
    if (std::to_underlying(id) >= outlets_.size())
      fail(ErrorCode::InvalidArgument, "this topic was not added to {}", path_.native());
    return outlets_[std::to_underlying(id)];
  }

  void put(TopicId id, Nanoseconds time, Nanoseconds sent, const Payload& payload, bool is_repeat) {
    file_->write(static_cast<std::uint16_t>(std::to_underlying(id) + 1), time, sent, payload,
                 is_repeat);
    ++metadata.topics[outlet(id).topic].count;
  }

  bool is_full(Nanoseconds time, std::size_t size) {
    if (!has_own_messages_) return false;
    if (options_.file_duration && time - file_->span().start >= options_.file_duration->count())
      return true;
    if (!options_.file_bytes) return false;
    // Else a large map would be written again for each small message.
    const std::uint64_t most = std::max(*options_.file_bytes, 2 * repeated_bytes_);
    if (file_->size_with(size) <= most) return false;
    // What waits may well fit, once it is compressed.
    file_->flush();
    return file_->size_with(size) > most;
  }

  std::unique_ptr<McapWriter> next_file() {
    const Metadata::Part part{
        formatted("{}_{}.mcap", valid_utf8(path_.filename().native()), metadata.files.size())};
    auto file = std::make_unique<McapWriter>(
        path_ / part.name, options_.compression,
        format_metadata({.distro = metadata.distro, .files = {part}}, false));
    metadata.files.push_back(part);
    for (const Outlet& known : outlets_) file->add(known.channel);
    return file;
  }

  static void finish(McapWriter& file, Metadata::Part& part) {
    file.finish();
    part.span = file.span();
    part.count = file.count();
  }

  void split(Nanoseconds time) {
    // In this order a recorder that is killed always leaves a file that shows it.
    file_->flush();
    const auto full = std::exchange(file_, next_file());
    finish(*full, metadata.files[metadata.files.size() - 2]);
    const std::uint64_t bare = file_->size_with(0);
    for (const Latched& old : latched_) put(old.id, time, old.source_time, old.payload, true);
    file_->flush();
    repeated_bytes_ = file_->size_with(0) - bare;
  }

  const BagWriterOptions options_;
  fs::path path_;
  std::unique_ptr<McapWriter> file_;
  bool has_own_messages_ = false;
  std::uint64_t repeated_bytes_ = 0;  // In this file.
  std::vector<Outlet> outlets_;       // By id.
  std::map<std::string, std::vector<TopicId>, std::less<>> by_name_;
  std::vector<Latched> latched_;  // Oldest first.
};

namespace {

/// After half a record, nothing more may go into the file.
template <class Folder>
auto closing_on_failure(std::unique_ptr<Folder>& folder, const auto& work) try {
  return work();
} catch (const Error& error) {
  if (error.code() == ErrorCode::Transport) folder.reset();
  throw;
}

}  // namespace

BagWriter::BagWriter(const std::string& folder, const BagWriterOptions& options)
    : folder_(std::make_unique<Folder>(folder, options)) {}

BagWriter::BagWriter(BagWriter&&) noexcept = default;

BagWriter::~BagWriter() {
  try {
    // A forked child shares the open file, and would end it amid its parent's messages.
    if (folder_ && folder_->process == getpid()) close();
  } catch (const std::exception& failure) {
    log(LogLevel::Error, failure.what());
  }
}

BagWriter::Folder& BagWriter::folder() const {
  if (!folder_) throw Error(ErrorCode::Closed, "the recording is closed");
  return *folder_;
}

BagWriter::TopicId BagWriter::add_topic(const BagTopic& topic) {
  return closing_on_failure(folder_, [&] { return folder().add(topic); });
}

BagWriter::TopicId BagWriter::topic_for(std::string_view name, const TypePtr& layout) {
  return closing_on_failure(folder_, [&] { return folder().topic_for(name, layout); });
}

void BagWriter::write(TopicId topic, Time time, const Payload& payload,
                      std::optional<Time> source_time, std::uint64_t publisher) {
  closing_on_failure(folder_, [&] {
    folder().write(topic, time, payload, source_time.value_or(time), publisher);
  });
}

void BagWriter::set_custom_data(const std::string& key, const std::string& value) {
  folder().metadata.custom_data[key] = value;
}

void BagWriter::flush() {
  closing_on_failure(folder_, [&] { folder().flush(); });
}

void BagWriter::close() {
  if (const std::unique_ptr<Folder> open = std::move(folder_)) open->close();
}

}  // namespace rozen

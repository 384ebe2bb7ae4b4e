#pragma once

// Recordings in the format of rosbag2. Reading and writing them needs no network.

#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/codec.hpp"
#include "rozen/distro.hpp"
#include "rozen/error.hpp"
#include "rozen/qos.hpp"
#include "rozen/type.hpp"

namespace rozen {

/// A recording that is cut short or corrupt. `what()` names the file and the offset.
class DamagedBag : public Error {
 public:
  explicit DamagedBag(const std::string& message) : Error(ErrorCode::BadPayload, message) {}
};

/// A topic that was recorded with two types has two of these.
struct BagTopic {
  std::string name{};
  std::string type{};  ///< `pkg/msg/T`
  std::string hash{};  ///< As recorded; empty if none was.
  std::string encoding = "cdr";
  /// What its publishers offered.
  std::vector<Qos> offered{};
  /// Null if it is unknown, and `why_no_layout` then says why.
  TypePtr layout{};
  std::string why_no_layout{};
  std::uint64_t count = 0;  ///< Of its messages.

  /// Throws `UnknownType` in place of giving null.
  const TypePtr& known_layout() const;
};

struct BagMessage {
  /// Points into `BagReader::topics()`.
  const BagTopic* topic = nullptr;
  Time time{};         ///< When it was recorded.
  Time source_time{};  ///< When it was published; `time` if the recording does not say.
  Payload payload{};
  /// Whether it is only a latched message of an earlier file, repeated at the start of the next.
  bool is_repeat = false;

  /// Converts by field name if `T` is another version of the recorded type. Throws `TypeMismatch`
  /// or `BadPayload`.
  template <GeneratedMessage T>
  void decode(T& message) const {
    if (topic->layout && topic->layout->hash == Message<T>::hash) [[likely]]
      return rozen::decode(payload, message);
    rozen::decode(converted_for(type_of<T>()), message);
  }
  template <GeneratedMessage T>
  T as() const {
    T message;
    decode(message);
    return message;
  }

 private:
  Payload converted_for(const TypePtr& wanted) const;
};

struct BagFilter {
  /// None means all. A leading `/` may be left out.
  std::vector<std::string> topics{};
  Time start = Time::min();
  Time end = Time::max();  ///< The first time that is left out.
  /// Throw `DamagedBag` at a part that proves unreadable, in place of going on after it.
  bool stops_at_damage = false;
};

/// One pass over a recording, in time order, for one thread. It keeps its reader's contents alive.
class BagMessages {
 public:
  class Cursor;
  explicit BagMessages(std::unique_ptr<Cursor> cursor);
  BagMessages(BagMessages&&) noexcept;
  BagMessages& operator=(BagMessages&&) noexcept;
  ~BagMessages();

  /// Valid until the next call, though a copy stays so. Null at the end; but if any of the
  /// recording could not be read, it first throws `DamagedBag`, after all that could.
  const BagMessage* next();

  class Iterator {
   public:
    using value_type = BagMessage;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(BagMessages& all) : all_(&all), current_(all.next()) {}
    const BagMessage& operator*() const { return *current_; }
    Iterator& operator++() { return current_ = all_->next(), *this; }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return current_ == nullptr; }

   private:
    BagMessages* all_;
    const BagMessage* current_;
  };
  Iterator begin() { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }

 private:
  std::unique_ptr<Cursor> cursor_;
};

struct BagFile {
  std::string path{};
  std::string storage{};  ///< `mcap` or `sqlite3`.
  std::uint64_t bytes = 0;
};

struct BagSummary {
  std::vector<BagFile> files{};
  std::string distro{};  ///< Empty if the recording does not name one.
  std::uint64_t count = 0;
  /// Of the first and the last message.
  Time start{};
  Time end{};
  std::map<std::string, std::string> custom_data{};
  /// What opening found to be cut short or corrupt. Reading may find more.
  std::string damage{};
};

struct BagReaderOptions {
  /// These two are for types whose definitions the recording lacks. Without a `distro`, it is the
  /// recording's, else `ROS_DISTRO`, else Jazzy.
  std::vector<std::string> interfaces{};
  std::optional<Distro> distro{};
  bool use_environment = true;
  Limits limits{};
};

/// Reads a rosbag2 folder, or one MCAP or SQLite file. Thread-safe; copies share the contents.
class BagReader {
 public:
  /// Throws `NotFound`, or `BadValue` if it is no recording.
  explicit BagReader(const std::string& path, const BagReaderOptions& options = {});

  /// Sorted by name.
  const std::vector<BagTopic>& topics() const;
  const BagSummary& summary() const;
  /// Throws `NotFound` for a topic that the recording lacks.
  BagMessages messages(const BagFilter& filter = {}) const;

  struct Contents;

 private:
  std::shared_ptr<const Contents> contents_;
};

enum class BagCompression { None, Lz4, Zstd, ZstdSmall };

struct BagWriterOptions {
  BagCompression compression = BagCompression::None;
  /// A new file starts before one would pass either of these.
  std::optional<std::uint64_t> file_bytes{};
  std::optional<Duration> file_duration{};
  /// What the messages are from, if that is known.
  std::optional<Distro> distro{};
  Limits limits{};
};

/// Writes a rosbag2 folder of MCAP files, from one thread at a time. If the disk refuses, a call
/// throws `Transport` and closes the writer. What was written until then can be read.
class BagWriter {
 public:
  enum class TopicId : std::size_t {};

  /// Throws `Refused` if `folder` exists.
  explicit BagWriter(const std::string& folder, const BagWriterOptions& options = {});
  BagWriter(BagWriter&&) noexcept;
  /// Closes it, and can only log a failure.
  ~BagWriter();

  /// It needs a `name`, and a `layout` or a `type`. Adding the same again gives the same id.
  TopicId add_topic(const BagTopic& topic);

  /// Messages may come in any order. Each file of a split recording starts with the last message
  /// of each `publisher`, which is any number, of each latched topic.
  void write(TopicId topic, Time time, const Payload& payload, std::optional<Time> source_time = {},
             std::uint64_t publisher = 0);
  /// Adds the topic if it is new.
  template <GeneratedMessage T>
  void write(std::string_view topic, Time time, const T& message) {
    write(topic_for(topic, type_of<T>()), time, codec_of<T>.encode(&message));
  }
  /// The topic of that name and layout, added if it is new.
  TopicId topic_for(std::string_view name, const TypePtr& layout);

  void set_custom_data(const std::string& key, const std::string& value);

  /// Hands what has been written to the operating system, so that it outlives this process.
  void flush();
  /// Writes the index and `metadata.yaml`, and waits for the disk.
  void close();

 private:
  class Folder;
  Folder& folder() const;

  std::unique_ptr<Folder> folder_;
};

}  // namespace rozen

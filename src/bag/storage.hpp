#pragma once

// What MCAP and SQLite files have in common: channels, and messages that are read a block at a
// time.

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "bag/file.hpp"
#include "rozen/limits.hpp"

namespace rozen::bag {

using Nanoseconds = std::int64_t;

/// What is not in chunks is cut into blocks of about this size.
inline constexpr std::size_t block_bytes = std::size_t{1} << 20;

/// A topic as one file states it.
struct Channel {
  std::string topic{};
  std::string type{};
  std::string encoding{};
  std::string hash{};
  std::string qos{};                  ///< YAML.
  std::string definition_encoding{};  ///< Empty if there is no definition.
  std::shared_ptr<const std::string> definition{};
  std::uint64_t count = 0;
};

struct Block {
  /// Stands for the channel in `channels`, and for others too.
  static std::uint64_t bit_of(std::int64_t channel) { return std::uint64_t{1} << (channel & 63); }

  void add(std::int64_t channel, Nanoseconds time) {
    channels |= bit_of(channel);
    start = std::min(start, time);
    end = std::max(end, time);
  }

  /// In MCAP the offset and size of a chunk or of a run of records, in SQLite the first and last
  /// row.
  std::int64_t first = 0;
  std::int64_t extent = 0;
  std::uint64_t channels = 0;
  Nanoseconds start = std::numeric_limits<Nanoseconds>::max();
  Nanoseconds end = std::numeric_limits<Nanoseconds>::min();
  /// In SQLite, of its messages together.
  std::uint64_t bytes = 0;
};

/// A message of a block that is in memory.
struct Entry {
  Nanoseconds time;
  Nanoseconds source_time;
  Bytes payload;
  std::int32_t channel;
  bool is_repeat;
};

/// What opening a file finds.
struct Survey {
  std::map<std::int32_t, Channel> channels{};
  std::vector<Block> blocks{};
  std::string distro{};
  /// Whether the format of the file is one that only Humble and earlier distros write.
  bool is_humble_or_older = false;
};

/// Collects what is wrong with a recording, up to a few sentences.
class Damage {
 public:
  /// `what` goes on from the file's name, as in `is cut short at byte 5`.
  void add(std::string_view file, std::string_view what);
  bool empty() const { return count_ == 0; }
  std::size_t count() const { return count_; }
  std::string text() const;

 private:
  std::vector<std::string> first_;
  std::size_t count_ = 0;
};

/// Reads one file, on one thread. It gives all that it can, and notes the rest as damage.
class Storage {
 public:
  virtual ~Storage() = default;

  virtual Survey survey() = 0;
  /// Appends the block's messages as they are stored. Their payloads are in `buffer`.
  virtual void load(const Block& block, Buffer& buffer, std::vector<Entry>& entries) = 0;
};

/// What a storage is opened on. `damage` outlives it.
struct Source {
  void cut_short(std::uint64_t offset) const;
  void corrupt(std::uint64_t offset, std::string_view why) const;

  std::shared_ptr<const File> file;
  /// As errors call the file.
  std::string name;
  Limits limits;
  Damage& damage;
};

std::unique_ptr<Storage> open_mcap(Source source);
std::unique_ptr<Storage> open_sqlite(Source source);

}  // namespace rozen::bag

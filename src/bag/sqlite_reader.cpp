// rosbag2's tables. Rows are read in their own order and sorted later, as a chunk's messages are.
// That is faster than following the index, and works where it is damaged.

#include <algorithm>
#include <optional>
#include <set>

#include "bag/database.hpp"
#include "bag/storage.hpp"
#include "support/report.hpp"

namespace rozen::bag {
namespace {

using Query = Database::Query;
using RowLimits = std::numeric_limits<std::int64_t>;

class SqliteStorage : public Storage {
 public:
  explicit SqliteStorage(Source source) : source_(std::move(source)), database_(source_.file) {}

  Survey survey() override {
    Survey found;
    if (database_.is_cut_short()) source_.cut_short(source_.file->size());
    try {
      start_reading();
      read_topics(found);
      find_blocks(found);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::BadPayload) throw;
      note(error);
    }
    return found;
  }

  void load(const Block& block, Buffer& buffer, std::vector<Entry>& entries) override {
    std::span<std::uint8_t> room = buffer.resize(block.bytes);
    std::int64_t next = block.first;
    while (true) {
      try {
        if (!rows_) rows_.emplace(start_reading(), select("data"));
        for (rows_->restart(next, block.extent); rows_->next();) {
          const Bytes payload = rows_->bytes(3);
          if (payload.size() > room.size())
            throw Error(ErrorCode::BadPayload, "a message has grown since the file was opened");
          std::ranges::copy(payload, room.begin());
          const Nanoseconds time = rows_->number(2);
          entries.push_back({time, time, room.first(payload.size()),
                             static_cast<std::int32_t>(rows_->number(1)), false});
          room = room.subspan(payload.size());
          // Looking for the next row could run into damage that is beyond the block.
          next = rows_->number(0);
          if (next >= block.extent) return;
          ++next;
        }
        return;
      } catch (const Error& error) {
        note(error);
        // The rows of a block are near each other, so this ends soon.
        if (next++ >= block.extent) return;
      }
    }
  }

 private:
  static std::string select(std::string_view last_column) {
    return formatted(
        "SELECT rowid, topic_id, timestamp, {} FROM messages NOT INDEXED "
        "WHERE rowid BETWEEN ?1 AND ?2 ORDER BY rowid",
        last_column);
  }

  const Database& start_reading() const {
    // Each page is read once, and a small cache stays in the processor's.
    Query(database_, "PRAGMA cache_size = 16").next();
    return database_;
  }

  void note(const Error& error) const {
    if (!database_.is_cut_short()) source_.corrupt(database_.last_offset(), error.what());
  }

  std::set<std::string> columns_of(std::string_view table) const {
    std::set<std::string> names;
    for (Query columns(database_, formatted("PRAGMA table_info({})", table)); columns.next();)
      names.insert(columns.text(1));
    return names;
  }

  void read_topics(Survey& found) const {
    const auto columns = columns_of("topics");
    if (columns.empty() || columns_of("messages").empty())
      fail(ErrorCode::BadValue, "{} is an SQLite file, but no recording", source_.name);
    const auto optional = [&](const char* name) { return columns.contains(name) ? name : "''"; };
    found.is_humble_or_older = !columns.contains("type_description_hash");
    for (Query topics(
             database_,
             formatted("SELECT id, name, type, serialization_format, {}, {} FROM topics",
                       optional("type_description_hash"), optional("offered_qos_profiles")));
         topics.next();) {
      found.channels[static_cast<std::int32_t>(topics.number(0))] = {
          topics.text(1), topics.text(2), topics.text(3), topics.text(4), topics.text(5)};
    }
    try {
      read_definitions(found);
    } catch (const Error& error) {
      note(error);
    }
  }

  void read_definitions(Survey& found) const {
    if (columns_of("schema").contains("ros_distro")) {
      if (Query schema(database_, "SELECT ros_distro FROM schema"); schema.next())
        found.distro = schema.text(0);
    }
    if (columns_of("message_definitions").empty()) return;
    for (Query definitions(database_,
                           "SELECT topic_type, type_description_hash, encoding, "
                           "encoded_message_definition FROM message_definitions");
         definitions.next();) {
      const std::string type = definitions.text(0);
      const auto text = std::make_shared<const std::string>(definitions.text(3));
      for (auto& [id, channel] : found.channels) {
        // Jazzy files the definition of a service's events under the name of the service.
        const bool is_its_type = channel.type == type || channel.type == type + "_Event";
        if (!is_its_type || (channel.definition && channel.hash != definitions.text(1))) continue;
        channel.definition_encoding = definitions.text(2);
        channel.definition = text;
      }
    }
  }

  void find_blocks(Survey& found) const {
    Query rows(database_, select("length(data)"));
    // Past a page that cannot be read it tries rows further and further on.
    constexpr std::int64_t longest_leap = std::int64_t{1} << 32;
    std::int64_t next = RowLimits::min();
    for (std::int64_t leap = 1; leap < longest_leap; leap += 1 + leap / 8) {
      try {
        bool continues = false;
        for (rows.restart(next, RowLimits::max()); rows.next(); leap = 1) {
          const std::int64_t row = rows.number(0);
          if (row < next || row == RowLimits::max())
            throw Error(ErrorCode::BadPayload, "the rows are out of order");
          next = row + 1;
          continues = add_row(found, rows, continues);
        }
        return;
      } catch (const Error& error) {
        if (leap == 1) note(error);
        next = std::clamp<std::int64_t>(next, 0, RowLimits::max() - leap) + leap;
      }
    }
  }

  /// Whether the next row may join the same block.
  bool add_row(Survey& found, const Query& row, bool continues) const {
    constexpr std::uint64_t most_rows = 16384;
    const std::int64_t id = row.number(0);
    const auto size = static_cast<std::uint64_t>(row.number(3));
    if (size > std::min(source_.limits.message_bytes, source_.file->size() + most_log_bytes)) {
      source_.corrupt(database_.last_offset(),
                      formatted("a message claims {} bytes, over the file's size or the message "
                                "limit of {}",
                                size, source_.limits.message_bytes));
      return false;
    }
    if (!continues || found.blocks.back().bytes + size > block_bytes ||
        static_cast<std::uint64_t>(id) - static_cast<std::uint64_t>(found.blocks.back().first) >=
            most_rows) {
      found.blocks.push_back({.first = id});
    }
    Block& block = found.blocks.back();
    const auto topic = static_cast<std::int32_t>(row.number(1));
    block.extent = id;
    block.bytes += size;
    block.add(topic, row.number(2));
    if (const auto channel = found.channels.find(topic); channel != found.channels.end())
      ++channel->second.count;
    return true;
  }

  /// Of a message that is only in the write-ahead log.
  static constexpr std::uint64_t most_log_bytes = std::uint64_t{256} << 20;

  const Source source_;
  const Database database_;
  std::optional<Query> rows_;
};

}  // namespace

std::unique_ptr<Storage> open_sqlite(Source source) {
  return std::make_unique<SqliteStorage>(std::move(source));
}

}  // namespace rozen::bag

#include <algorithm>
#include <cstring>
#include <optional>

#include "bag/compression.hpp"
#include "bag/crc32.hpp"
#include "bag/mcap.hpp"
#include "bag/metadata.hpp"
#include "bag/storage.hpp"
#include "support/report.hpp"

namespace rozen::bag {
namespace {

using namespace mcap;

/// Takes fields off the front of a record. Throws `BadPayload` past its end.
class Fields {
 public:
  explicit Fields(Bytes bytes) : rest_(bytes) {}

  Bytes rest() const { return rest_; }
  bool empty() const { return rest_.empty(); }

  Bytes take(std::uint64_t size) {
    if (size > rest_.size()) [[unlikely]]
      throw Error(ErrorCode::BadPayload, "a length runs past the end of its record");
    return std::exchange(rest_, rest_.subspan(size)).first(size);
  }
  template <class Number>
  Number get() {
    Number value;
    std::memcpy(&value, take(sizeof(Number)).data(), sizeof(Number));
    return value;
  }
  Nanoseconds time() {
    // The last nanosecond would be outside every filter.
    constexpr std::uint64_t latest = std::numeric_limits<Nanoseconds>::max() - 1;
    return static_cast<Nanoseconds>(std::min(get<std::uint64_t>(), latest));
  }
  /// A map or an array.
  Fields nested() { return Fields(take(get<std::uint32_t>())); }
  std::string_view text() { return text_of(nested().rest()); }
  /// Of a map of strings; empty if it has no such key.
  std::string_view value_of(std::string_view key) const {
    for (Fields pairs = *this; !pairs.empty();) {
      const bool is_it = pairs.text() == key;
      if (const std::string_view value = pairs.text(); is_it) return value;
    }
    return {};
  }

 private:
  Bytes rest_;
};

/// Calls `visit(op, fields)` for each record. With `is_whole` false, the last may be incomplete.
template <class Visit>
void for_each_record(Bytes bytes, bool is_whole, Visit visit) {
  for (Fields records(bytes); is_whole ? !records.empty() : records.rest().size() >= prefix_size;) {
    const auto op = records.get<Op>();
    const auto length = records.get<std::uint64_t>();
    if (!is_whole && length > records.rest().size()) return;
    if (op == Op::Invalid) throw Error(ErrorCode::BadPayload, "a record has no opcode");
    visit(op, Fields(records.take(length)));
  }
}

Entry entry_of(Fields message) {
  const auto channel = message.get<std::uint16_t>();
  const auto sequence = message.get<std::uint32_t>();
  const Nanoseconds time = message.time();
  const Nanoseconds source_time = message.time();
  return {time, source_time, message.rest(), channel, sequence == repeat_mark};
}

class McapStorage : public Storage {
 public:
  explicit McapStorage(Source source) : source_(std::move(source)), file_(*source_.file) {}

  Survey survey() override {
    const std::optional<std::uint64_t> summary_start = find_summary();
    if (summary_start && !read_summary(*summary_start)) {
      indexed_.clear();
      for (auto& [id, channel] : survey_.channels) channel.count = 0;
    }
    walk(summary_start);
    return std::move(survey_);
  }

  void load(const Block& block, Buffer& buffer, std::vector<Entry>& entries) override {
    read_block(block, buffer, [&](Op op, Fields fields) {
      if (op == Op::Message) entries.push_back(entry_of(fields));
    });
  }

 private:
  struct Schema {
    std::string name;
    std::string encoding;
    std::shared_ptr<const std::string> text;
  };
  struct Indexed {
    Block block;
    std::uint64_t length_with_indexes;
  };

  /// A chunk holds its last message on top of a usual size.
  std::uint64_t most_bytes() const {
    constexpr std::uint64_t usual = std::uint64_t{64} << 20;
    return std::max(source_.limits.message_bytes, source_.limits.message_bytes + usual);
  }

  void check_size(std::uint64_t size) const {
    if (size <= most_bytes()) return;
    fail(ErrorCode::LimitExceeded, "a record claims {} bytes, over the message limit of {}", size,
         source_.limits.message_bytes);
  }

  /// As much of it as the file has, through a window, since most records are small.
  Bytes peek(std::uint64_t offset, std::uint64_t size) {
    size = std::min(size, file_.size() - offset);
    if (offset < window_offset_ || offset + size > window_offset_ + window_.size()) {
      check_size(size);
      window_ = {};
      window_ = file_.read(offset, scratch_.resize(std::max<std::size_t>(size, 16 << 10)));
      window_offset_ = offset;
    }
    const Bytes from_there = window_.subspan(offset - window_offset_);
    return from_there.first(std::min(size, from_there.size()));
  }

  /// Where the summary starts, or the footer if there is none. Nothing if the file has no footer.
  std::optional<std::uint64_t> find_summary() {
    if (file_.size() < footer_size + 2 * magic.size()) return std::nullopt;
    const std::uint64_t offset = file_.size() - footer_size - magic.size();
    const Bytes tail = peek(offset, footer_size + magic.size());
    Fields footer(tail);
    if (!text_of(tail).ends_with(magic) || footer.get<Op>() != Op::Footer) return std::nullopt;
    footer.take(8);
    const auto start = footer.get<std::uint64_t>();
    if (start > offset) source_.corrupt(offset, "the footer points past the end");
    return start == 0 || start > offset ? offset : start;
  }

  /// Whether it tells all that reading each chunk would.
  bool read_summary(std::uint64_t start) try {
    const Bytes all = peek(start, file_.size() - magic.size() - start);
    if (all.size() <= footer_size) return false;
    const auto crc = Fields(all.last(4)).get<std::uint32_t>();
    if (crc != 0 && crc != crc32(all.first(all.size() - 4)))
      throw Error(ErrorCode::BadPayload, "the summary fails its checksum");

    std::vector<Fields> channels;
    std::optional<Fields> statistics;
    for_each_record(all, true, [&](Op op, Fields fields) {
      if (op == Op::Schema) add_schema(fields);
      if (op == Op::Channel) channels.push_back(fields);
      if (op == Op::ChunkIndex) add_chunk_index(fields, start);
      if (op == Op::Statistics) statistics = fields;
    });
    return std::ranges::all_of(channels, [&](Fields fields) { return add_channel(fields); }) &&
           statistics && (has_counts_ = read_counts(*statistics));
  } catch (const Error& error) {
    source_.corrupt(start, error.what());
    schemas_.clear();
    survey_.channels.clear();
    return false;
  }

  bool read_counts(Fields statistics) {
    auto unassigned = statistics.get<std::uint64_t>();
    statistics.take(2);
    if (statistics.get<std::uint32_t>() != survey_.channels.size()) return false;
    statistics.take(3 * 4 + 2 * 8);
    for (Fields counts = statistics.nested(); !counts.empty();) {
      const auto channel = survey_.channels.find(counts.get<std::uint16_t>());
      if (channel == survey_.channels.end()) return false;
      unassigned -= channel->second.count = counts.get<std::uint64_t>();
    }
    return unassigned == 0;
  }

  void add_chunk_index(Fields index, std::uint64_t data_end) {
    Block block;
    block.start = index.time();
    block.end = index.time();
    const auto offset = index.get<std::uint64_t>();
    const auto length = index.get<std::uint64_t>();
    for (Fields channels = index.nested(); !channels.empty(); channels.take(8))
      block.channels |= Block::bit_of(channels.get<std::uint16_t>());
    const auto indexes = index.get<std::uint64_t>();
    if (length == 0 || std::max({offset, length, indexes}) > data_end ||
        offset + length + indexes > data_end) {
      throw Error(ErrorCode::BadPayload, "the index has a chunk outside the file");
    }
    // Without message indexes, only the chunk itself tells whether it has messages, and whose.
    if (block.channels == 0 && (block.start == 0 || block.start > block.end)) return;
    if (block.channels == 0) block.channels = ~std::uint64_t{0};
    block.first = static_cast<std::int64_t>(offset);
    block.extent = static_cast<std::int64_t>(length);
    indexed_[offset] = {block, length + indexes};
  }

  void add_schema(Fields fields) {
    const auto id = fields.get<std::uint16_t>();
    if (id == 0 || schemas_.contains(id)) return;
    schemas_[id] = {std::string(fields.text()), std::string(fields.text()),
                    std::make_shared<std::string>(fields.text())};
  }

  /// False if its schema has not come yet.
  bool add_channel(Fields fields) {
    const auto id = fields.get<std::uint16_t>();
    if (survey_.channels.contains(id)) return true;
    const auto schema_id = fields.get<std::uint16_t>();
    Channel channel{.topic = std::string(fields.text()), .encoding = std::string(fields.text())};
    const Fields metadata = fields.nested();
    channel.qos = metadata.value_of(qos_key);
    channel.hash = metadata.value_of(hash_key);
    if (schema_id != 0) {
      const auto schema = schemas_.find(schema_id);
      if (schema == schemas_.end()) return false;
      channel.type = schema->second.name;
      channel.definition_encoding = schema->second.encoding;
      channel.definition = schema->second.text;
    }
    survey_.channels[id] = std::move(channel);
    return true;
  }

  /// Notes a record of the data section, which is in `block` if it is a message.
  void note(Op op, Fields fields, Block& block) {
    if (op == Op::Message) {
      const Entry entry = entry_of(fields);
      const auto channel = survey_.channels.find(entry.channel);
      // Reading reports a message that has no channel.
      if (channel != survey_.channels.end() && !has_counts_) ++channel->second.count;
      block.add(entry.channel, entry.time);
    } else if (op == Op::Schema) {
      add_schema(fields);
    } else if (op == Op::Channel) {
      add_channel(fields);
    } else if (op == Op::Metadata && fields.text() == metadata_name) {
      const std::string_view yaml = fields.nested().value_of(metadata_key);
      if (!yaml.empty()) survey_.distro = parse_metadata(yaml, source_.limits).distro;
    }
  }

  /// Goes through the data section, but over the chunks that the summary describes.
  void walk(std::optional<std::uint64_t> data_end) {
    const std::uint64_t end = data_end.value_or(file_.size());
    Block run;
    std::uint64_t offset = magic.size();
    while (offset < end) {
      const auto indexed = indexed_.lower_bound(offset);
      if (indexed != indexed_.end() && indexed->first == offset) {
        keep(std::exchange(run, {}));
        keep(indexed->second.block);
        offset += indexed->second.length_with_indexes;
        continue;
      }
      const std::uint64_t bound = indexed == indexed_.end() ? end : indexed->first;
      try {
        offset = visit(offset, bound, !data_end, run);
      } catch (const Error& error) {
        source_.corrupt(offset, error.what());
        keep(std::exchange(run, {}));
        offset = bound;
      }
    }
    keep(run);
    if (!data_end) source_.cut_short(file_.size());
  }

  /// Notes the record at `offset`, and gives where the next one is.
  std::uint64_t visit(std::uint64_t offset, std::uint64_t bound, bool may_be_cut, Block& run) {
    if (may_be_cut && bound - offset < prefix_size) return bound;
    Fields prefix(peek(offset, prefix_size));
    const auto op = prefix.get<Op>();
    const auto length = prefix.get<std::uint64_t>();
    if (op == Op::Invalid) throw Error(ErrorCode::BadPayload, "a record has no opcode");
    if (op == Op::DataEnd || op == Op::Footer) return bound;
    const bool overruns = bound - offset < prefix_size || length > bound - offset - prefix_size;
    if (overruns && !may_be_cut)
      throw Error(ErrorCode::BadPayload, "a record runs into the next part of the file");
    const std::uint64_t next = overruns ? bound : offset + prefix_size + length;

    if (op == Op::Chunk) {
      keep(std::exchange(run, {}));
      Block chunk{static_cast<std::int64_t>(offset), static_cast<std::int64_t>(next - offset)};
      read_block(chunk, unpacked_, [&](Op inner, Fields fields) { note(inner, fields, chunk); });
      keep(chunk);
    } else if (op == Op::Message && !overruns) {
      if (next - static_cast<std::uint64_t>(run.first) > block_bytes) keep(std::exchange(run, {}));
      if (run.channels == 0) run.first = static_cast<std::int64_t>(offset);
      note(op, Fields(peek(offset + prefix_size, std::min(length, message_fields_size))), run);
      run.extent = static_cast<std::int64_t>(next) - run.first;
    } else if ((op == Op::Schema || op == Op::Channel || op == Op::Metadata) && !overruns) {
      try {
        note(op, Fields(peek(offset + prefix_size, length)), run);
      } catch (const Error& error) {
        source_.corrupt(offset, error.what());
      }
    }
    return next;
  }

  void keep(const Block& block) {
    if (block.channels != 0) survey_.blocks.push_back(block);
  }

  /// Visits the records of a chunk, or those of a run, as far as they can be trusted.
  template <class Visit>
  void read_block(const Block& block, Buffer& buffer, Visit visit_record) {
    const auto offset = static_cast<std::uint64_t>(block.first);
    const auto size = static_cast<std::uint64_t>(block.extent);
    try {
      check_size(size);
      Bytes records = file_.read(offset, buffer.resize(size));
      if (records.size() < size) source_.cut_short(offset + records.size());
      bool is_whole = records.size() == size;
      if (!records.empty() && Fields(records).get<Op>() == Op::Chunk) {
        records = open_chunk(records, offset + size == file_.size(), buffer, is_whole);
      } else if (!records.empty() && Fields(records).get<Op>() != Op::Message) {
        throw Error(ErrorCode::BadPayload, "the index has a chunk here, and the file does not");
      }
      for_each_record(records, is_whole, visit_record);
    } catch (const Error& error) {
      source_.corrupt(offset, error.what());
    }
  }

  /// The records of a chunk that is in `buffer`, where they are afterwards too.
  Bytes open_chunk(Bytes record, bool ends_file, Buffer& buffer, bool& is_whole) {
    Fields chunk(record.subspan(1));
    const auto length = chunk.get<std::uint64_t>();
    if (ends_file && length > chunk.rest().size()) is_whole = false;
    constexpr std::size_t longest_header = 3 * 8 + 4 + 4 + 4 + 8;
    if (!is_whole && chunk.rest().size() <= longest_header) return {};
    chunk.take(16);
    const auto size = chunk.get<std::uint64_t>();
    const auto crc = chunk.get<std::uint32_t>();
    const std::string_view compression = chunk.text();
    const auto packed_size = chunk.get<std::uint64_t>();
    is_whole = is_whole || packed_size <= chunk.rest().size();
    Bytes records = is_whole ? chunk.take(packed_size) : chunk.rest();
    check_size(size);

    if (!compression.empty()) {
      Unpacker& unpacker = unpacker_for(compression);
      const std::uint64_t possible = records.size() * unpacker.most_ratio();
      if (is_whole && size > possible)
        fail(ErrorCode::BadPayload, "a chunk of {} bytes claims to hold {}", packed_size, size);
      // One byte more shows whether there is more.
      records = unpacker.unpack(records, spare_.resize(std::min(size, possible) + 1));
      std::swap(buffer, spare_);
    }
    if (records.size() > size || (is_whole && records.size() != size))
      fail(ErrorCode::BadPayload, "a chunk does not unpack to the {} bytes that it claims", size);
    if (is_whole && crc != 0 && crc != crc32(records))
      throw Error(ErrorCode::BadPayload, "a chunk fails its checksum");
    return records;
  }

  Unpacker& unpacker_for(std::string_view compression) {
    if (compression != compression_) {
      unpacker_ = Unpacker::of(compression);
      compression_ = compression;
    }
    unpacker_->restart();
    return *unpacker_;
  }

  const Source source_;
  const File& file_;
  std::string compression_;
  std::unique_ptr<Unpacker> unpacker_;
  Buffer spare_;

  // For the survey.
  Survey survey_;
  std::map<std::uint16_t, Schema> schemas_;
  std::map<std::uint64_t, Indexed> indexed_;  // By offset.
  bool has_counts_ = false;
  Buffer scratch_;
  Buffer unpacked_;
  Bytes window_;
  std::uint64_t window_offset_ = 0;
};

}  // namespace

std::unique_ptr<Storage> open_mcap(Source source) {
  return std::make_unique<McapStorage>(std::move(source));
}

}  // namespace rozen::bag

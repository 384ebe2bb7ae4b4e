#include "bag/mcap_writer.hpp"

#include <cstring>

#include "bag/crc32.hpp"
#include "bag/mcap.hpp"

namespace rozen::bag {
namespace {

using namespace mcap;
using Out = std::vector<std::uint8_t>;
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

/// Bytes go out as they are, and text after its length. Inlined, GCC warns of it falsely.
[[gnu::noinline]] void put_one(Out& out, Bytes bytes) {
  out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class Number>
  requires std::is_integral_v<Number> || std::is_enum_v<Number>
void put_one(Out& out, Number value) {
  put_one(out, Bytes(reinterpret_cast<const std::uint8_t*>(&value), sizeof(value)));
}

void put_one(Out& out, std::string_view text) {
  put_one(out, static_cast<U32>(text.size()));
  put_one(out, bytes_of(text));
}

void put(Out& out, const auto&... fields) { (put_one(out, fields), ...); }

/// A map or an array goes out as text does.
std::string_view nested(const Out& elements) { return text_of(elements); }

Out joined(const auto&... fields) {
  Out out;
  put(out, fields...);
  return out;
}

Out record(Op op, const auto&... fields) {
  const Out content = joined(fields...);
  return joined(op, U64{content.size()}, content);
}

}  // namespace

McapWriter::McapWriter(const std::string& path, BagCompression compression,
                       std::string_view metadata)
    : file_(File::create(path)), packer_(compression) {
  const Out start = joined(bytes_of(magic), record(Op::Header, "ros2", "rozen"));
  const Out about = record(Op::Metadata, metadata_name, nested(joined(metadata_key, metadata)));
  metadata_index_ = record(Op::MetadataIndex, U64{start.size()}, U64{about.size()}, metadata_name);
  file_.append(joined(start, about));
}

// Outside the chunks, so that a chunk that is lost takes only its own messages along.
void McapWriter::add(const Channel& channel) {
  const Out schema = joined(channel.type, channel.definition_encoding, *channel.definition);
  const auto [known, is_new] = schema_ids_.try_emplace(std::string(text_of(schema)),
                                                       static_cast<U16>(schema_ids_.size() + 1));
  const Out schema_record = is_new ? record(Op::Schema, known->second, schema) : Out();
  counts_.push_back(0);
  const Out channel_record =
      record(Op::Channel, static_cast<U16>(counts_.size()), known->second, channel.topic,
             channel.encoding, nested(joined(qos_key, channel.qos, hash_key, channel.hash)));
  put(schemas_, schema_record);
  put(channels_, channel_record);
  file_.append(joined(schema_record, channel_record));
}

void McapWriter::write(U16 channel, Nanoseconds time, Nanoseconds source_time,
                       const Payload& payload, bool is_repeat) {
  put(message_indexes_[channel], time, U64{chunk_.size()});
  put(chunk_, Op::Message, U64{message_fields_size + payload.size()}, channel,
      is_repeat ? repeat_mark : U32{0}, time, source_time);
  for (const Bytes slice : payload.slices()) put(chunk_, slice);
  chunk_span_.add(channel, time);
  span_.add(channel, time);
  ++counts_[channel - 1U];
  ++count_;
  ++chunk_count_;
  if (chunk_.size() >= block_bytes) flush();
}

void McapWriter::flush() {
  if (chunk_.empty()) return;
  const Bytes packed = packer_.pack(chunk_);
  const Out fields = joined(chunk_span_.start, chunk_span_.end, U64{chunk_.size()}, crc32(chunk_),
                            packer_.name(), U64{packed.size()});
  const U64 start = file_.size();
  file_.append(joined(Op::Chunk, U64{fields.size() + packed.size()}, fields));
  file_.append(packed);
  const U64 end = file_.size();

  Out indexes;
  Out offsets;
  for (const auto& [channel, entries] : message_indexes_) {
    put(offsets, channel, U64{end + indexes.size()});
    put(indexes, record(Op::MessageIndex, channel, nested(entries)));
  }
  file_.append(indexes);
  put(chunk_indexes_, record(Op::ChunkIndex, chunk_span_.start, chunk_span_.end, start, end - start,
                             nested(offsets), U64{indexes.size()}, packer_.name(),
                             U64{packed.size()}, U64{chunk_.size()}));
  ++chunks_;
  chunk_.clear();
  chunk_span_ = {};
  message_indexes_.clear();
  chunk_count_ = 0;
}

std::uint64_t McapWriter::size_with(std::size_t payload_size) const {
  constexpr std::size_t fixed_records = 600;
  constexpr std::size_t for_each_channel = 35;
  constexpr std::size_t index_entry = 16;
  return file_.size() + chunk_.size() + payload_size + index_entry * chunk_count_ +
         schemas_.size() + channels_.size() + chunk_indexes_.size() +
         for_each_channel * counts_.size() + fixed_records;
}

void McapWriter::finish() {
  flush();
  file_.append(record(Op::DataEnd, U32{0}));

  Out counts;
  for (std::size_t i = 0; i < counts_.size(); ++i) put(counts, static_cast<U16>(i + 1), counts_[i]);
  const Out statistics =
      record(Op::Statistics, count_, static_cast<U16>(schema_ids_.size()),
             static_cast<U32>(counts_.size()), U32{0}, U32{1}, chunks_,
             count_ == 0 ? 0 : span_.start, count_ == 0 ? 0 : span_.end, nested(counts));

  const U64 start = file_.size();
  Out summary;
  Out offsets;
  for (const Bytes group : std::initializer_list<Bytes>{schemas_, channels_, statistics,
                                                        chunk_indexes_, metadata_index_}) {
    if (group.empty()) continue;
    put(offsets,
        record(Op::SummaryOffset, group.front(), U64{start + summary.size()}, U64{group.size()}));
    put(summary, group);
  }
  put(summary, offsets, Op::Footer, U64{footer_size - prefix_size}, start,
      U64{start + summary.size()});
  put(summary, crc32(summary), bytes_of(magic));
  file_.append(summary);
}

}  // namespace rozen::bag

#pragma once

#include <map>
#include <string>
#include <vector>

#include "bag/compression.hpp"
#include "bag/storage.hpp"

namespace rozen::bag {

/// Writes one chunked and indexed MCAP file. Each chunk goes out whole and has its own checksum, so
/// a file that was never finished can be read up to its last one.
class McapWriter {
 public:
  /// `metadata` is rosbag2's YAML.
  McapWriter(const std::string& path, BagCompression compression, std::string_view metadata);

  /// Channels are numbered from 1, in this order.
  void add(const Channel& channel);
  void write(std::uint16_t channel, Nanoseconds time, Nanoseconds source_time,
             const Payload& payload, bool is_repeat);
  void flush();
  void finish();

  /// No less than the file would take if it were finished after one more message of that size.
  std::uint64_t size_with(std::size_t payload_size) const;
  std::uint64_t count() const { return count_; }
  const Block& span() const { return span_; }

 private:
  using Out = std::vector<std::uint8_t>;

  File file_;
  Packer packer_;
  std::map<std::string, std::uint16_t> schema_ids_;  // By all that a schema holds.

  Out chunk_;
  Block chunk_span_;
  std::map<std::uint16_t, Out> message_indexes_;
  std::size_t chunk_count_ = 0;

  // The summary so far.
  Out schemas_;
  Out channels_;
  Out chunk_indexes_;
  Out metadata_index_;
  std::vector<std::uint64_t> counts_;
  std::uint64_t count_ = 0;
  std::uint32_t chunks_ = 0;
  Block span_;
};

}  // namespace rozen::bag

#pragma once

// What the reader and the writer both know of MCAP: https://mcap.dev/spec.

#include <cstdint>
#include <string_view>

namespace rozen::bag::mcap {

inline constexpr std::string_view magic = "\x89MCAP0\r\n";

enum class Op : std::uint8_t {
  Invalid = 0x00,
  Header = 0x01,
  Footer = 0x02,
  Schema = 0x03,
  Channel = 0x04,
  Message = 0x05,
  Chunk = 0x06,
  MessageIndex = 0x07,
  ChunkIndex = 0x08,
  Statistics = 0x0B,
  Metadata = 0x0C,
  MetadataIndex = 0x0D,
  SummaryOffset = 0x0E,
  DataEnd = 0x0F,
};

/// A record's opcode and length.
inline constexpr std::size_t prefix_size = 9;
/// What a message's record has between that and the payload.
inline constexpr std::size_t message_fields_size = 22;
inline constexpr std::size_t footer_size = prefix_size + 20;

// The names under which rosbag2 keeps what MCAP has no field for.
inline constexpr std::string_view qos_key = "offered_qos_profiles";
inline constexpr std::string_view hash_key = "topic_type_hash";
inline constexpr std::string_view metadata_name = "rosbag2";
inline constexpr std::string_view metadata_key = "serialized_metadata";

/// The sequence number by which rozen marks a latched message that it repeats in a later file.
inline constexpr std::uint32_t repeat_mark = 0xFFFFFFFF;

}  // namespace rozen::bag::mcap

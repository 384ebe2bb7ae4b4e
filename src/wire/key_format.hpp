#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rozen/entity.hpp"
#include "rozen/payload.hpp"

namespace rozen::wire {

/// What travels beside each payload.
struct Attachment {
  std::int64_t sequence = 0;
  Time source_time{};
  Gid gid{};
  friend bool operator==(const Attachment&, const Attachment&) = default;
};

/// Room for an attachment of any format.
using AttachmentBuffer = std::array<std::uint8_t, 40>;

/// What a key with a type tag says. Its text comes from the network.
struct DataKey {
  /// All that comes before the tag, such as `0/robot1/chatter`.
  std::string path{};
  /// Nothing if the path does not begin with a number.
  std::optional<std::uint32_t> domain{};
  std::string name{};
  std::string type{};  ///< `pkg/msg/T`
  /// Empty if the key ends with the tag.
  std::string hash{};
  /// For a Lyrical publisher's copy to one subscription, the key that it is a copy of.
  std::string copy_of{};
  friend bool operator==(const DataKey&, const DataKey&) = default;
};

/// How entities and messages are spelled on Zenoh. A context chooses one.
class KeyFormat {
 public:
  virtual ~KeyFormat() = default;

  /// Whether it is the format of zenoh-bridge-ros2dds, whose tokens `wire/dds_bridge.hpp` has. A
  /// key is then a bare name, which ends of any type and plain Zenoh programs share.
  const bool is_ros2dds;

  /// Only endpoints with equal keys exchange data.
  virtual std::string data_key(const Entity& endpoint) const = 0;
  /// Where a Lyrical publisher writes for its buffer group; nothing in a format without those.
  virtual std::optional<std::string> buffer_group_key(const Entity& endpoint) const = 0;
  /// Reads a data key or a buffer key back; nothing if it names no type.
  virtual std::optional<DataKey> parse_data_key(std::string_view key) const = 0;

  /// Matches every token of a domain.
  virtual std::string token_pattern(std::uint32_t domain) const = 0;
  virtual std::string format_token(const Entity& entity) const = 0;
  /// The entity, with its GID; nothing if the token is malformed.
  virtual std::optional<Entity> parse_token(std::string_view token) const = 0;
  virtual Gid gid_of(std::string_view token) const = 0;

  /// Returns the part of `buffer` that it filled.
  virtual Bytes write_attachment(const Attachment& attachment, AttachmentBuffer& buffer) const = 0;
  virtual std::optional<Attachment> read_attachment(Bytes bytes) const = 0;

 protected:
  explicit KeyFormat(bool ros2dds) : is_ros2dds(ros2dds) {}
};

/// The format of `rmw_zenoh_cpp`.
const KeyFormat& rmw_zenoh_format();
/// The format of zenoh-bridge-ros2dds.
const KeyFormat& ros2dds_format();

/// In any format, only endpoints with equal results reach each other within a context.
inline std::string local_key(const Entity& endpoint) {
  return rmw_zenoh_format().data_key(endpoint);
}

/// rmw_zenoh's `buffer_group_key`, from the data key.
inline std::string group_key_of(const std::string& data_key) { return data_key + "/_buf_cpu"; }

// rozen's own signals sit under a chunk of the data key that no wildcard matches, so other
// implementations never see them.

/// Where a publisher with a liveliness lease renews it.
inline std::string heartbeat_key(const std::string& data_key) { return data_key + "/@rozen/alive"; }

/// The token that a keep-all subscription holds while it is full; `*` matches any subscription's.
inline std::string queue_full_key(const std::string& data_key, const std::string& subscription) {
  return data_key + "/@rozen/full/" + subscription;
}

}  // namespace rozen::wire

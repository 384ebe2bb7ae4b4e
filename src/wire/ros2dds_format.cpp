// The keys of zenoh-bridge-ros2dds. Its tokens have no node, no GID and little of the QoS, so
// rozen's nodes know each other by rmw_zenoh's, under a prefix that nobody else sees. Messages have
// rmw_zenoh's attachment too, which a bridge passes over.

#include <bit>
#include <cstring>

#include "support/report.hpp"
#include "wire/key_format.hpp"

namespace rozen::wire {
namespace {

constexpr std::string_view token_prefix = "@rozen/ros2dds/";

// A bridge attaches to a request this label, the DDS client's id, its sequence number and whether
// that is little-endian.
constexpr std::string_view request_label = "rqh";
constexpr std::size_t client_id_size = 8;
constexpr std::size_t sequence_offset = request_label.size() + client_id_size;
constexpr std::size_t request_size = sequence_offset + sizeof(std::int64_t) + 1;

class Ros2ddsFormat final : public KeyFormat {
 public:
  Ros2ddsFormat() : KeyFormat(true) {}

  std::string data_key(const Entity& endpoint) const override {
    return endpoint.name.substr(endpoint.name.starts_with('/') ? 1 : 0);
  }
  std::optional<std::string> buffer_group_key(const Entity& /*endpoint*/) const override {
    return std::nullopt;
  }
  std::optional<DataKey> parse_data_key(std::string_view /*key*/) const override {
    return std::nullopt;
  }

  /// Keys have no domain, so the graph has none.
  std::string token_pattern(std::uint32_t /*domain*/) const override {
    return formatted("{}@ros2_lv/**", token_prefix);
  }
  std::string format_token(const Entity& entity) const override {
    return formatted("{}{}", token_prefix, base_.format_token(entity));
  }
  std::optional<Entity> parse_token(std::string_view token) const override {
    if (!token.starts_with(token_prefix)) return std::nullopt;
    auto entity = base_.parse_token(token.substr(token_prefix.size()));
    if (entity) entity->gid = gid_of(token);
    return entity;
  }
  Gid gid_of(std::string_view token) const override { return base_.gid_of(token); }

  Bytes write_attachment(const Attachment& attachment, AttachmentBuffer& buffer) const override {
    return base_.write_attachment(attachment, buffer);
  }

  std::optional<Attachment> read_attachment(Bytes bytes) const override {
    if (bytes.size() != request_size ||
        std::memcmp(bytes.data(), request_label.data(), request_label.size()) != 0)
      return base_.read_attachment(bytes);
    Attachment attachment;
    std::memcpy(attachment.gid.data(), bytes.data() + request_label.size(), client_id_size);
    std::memcpy(&attachment.sequence, bytes.data() + sequence_offset, sizeof attachment.sequence);
    if (bytes.back() == 0) attachment.sequence = std::byteswap(attachment.sequence);
    return attachment;
  }

 private:
  const KeyFormat& base_ = rmw_zenoh_format();
};

}  // namespace

const KeyFormat& ros2dds_format() {
  // Never destroyed: Zenoh's threads may still use it while the process exits.
  static const auto* const format = new Ros2ddsFormat;
  return *format;
}

}  // namespace rozen::wire

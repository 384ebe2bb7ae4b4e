#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <ranges>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "wire/key_format.hpp"
#include "wire/qos.hpp"
#include "wire/replaced.hpp"

namespace rozen::wire {
namespace {

constexpr std::string_view token_prefix = "@ros2_lv";
constexpr std::string_view backends_prefix = "backends:";
constexpr std::array<std::string_view, 5> kind_codes{"NN", "MP", "MS", "SS", "SC"};
constexpr std::size_t node_chunks = 9;
constexpr std::size_t endpoint_chunks = 13;

// An attachment is the sequence number, the time, the GID's length and the GID.
constexpr std::size_t time_offset = 8;
constexpr std::size_t gid_length_offset = 16;
constexpr std::size_t gid_offset = 17;
constexpr std::size_t attachment_size = gid_offset + sizeof(Gid);
// Early releases labelled each field. Their 16th message would otherwise pass for today's form.
constexpr std::string_view early_label = "\x0Fsequence_number";

std::string mangle(std::string_view name) { return replaced(name, "/", "%"); }
std::string demangle(std::string_view chunk) { return replaced(chunk, "%", "/"); }

/// `pkg/msg/T` is `pkg::msg::dds_::T_`. Foreign names, which have no slash, pass both ways as they
/// are.
std::string to_dds_type(std::string_view type) {
  const std::size_t slash = type.rfind('/');
  if (slash == std::string_view::npos) return std::string(type);
  return formatted("{}::dds_::{}_", replaced(type.substr(0, slash), "/", "::"),
                   type.substr(slash + 1));
}

std::string from_dds_type(std::string_view chunk) {
  constexpr std::string_view marker = "::dds_::";
  const std::size_t at = chunk.rfind(marker);
  if (at == std::string_view::npos || !chunk.ends_with('_')) return std::string(chunk);
  chunk.remove_suffix(1);
  return formatted("{}/{}", replaced(chunk.substr(0, at), "::", "/"),
                   chunk.substr(at + marker.size()));
}

struct Escape {
  std::string_view plain, escaped;
};
constexpr std::array<Escape, 4> escapes{{{"%", "%25"}, {";", "%3B"}, {":", "%3A"}, {"/", "%2F"}}};

std::string escape(std::string text) {
  for (const Escape& rule : escapes) text = replaced(text, rule.plain, rule.escaped);
  return text;
}

std::string unescape(std::string_view escaped) {
  std::string text(escaped);
  for (const Escape& rule : escapes | std::views::reverse)
    text = replaced(text, rule.escaped, rule.plain);
  return text;
}

std::string format_backends(std::vector<BufferBackend> backends) {
  std::ranges::sort(backends, {}, &BufferBackend::name);
  std::vector<std::string> entries;
  entries.reserve(backends.size());
  for (const auto& [name, metadata] : backends)
    entries.push_back(escape(name) + ":" + escape(metadata));
  return std::string(backends_prefix) + join(entries, ";");
}

std::vector<BufferBackend> parse_backends(std::string_view chunk) {
  std::vector<BufferBackend> backends;
  if (!chunk.starts_with(backends_prefix)) return backends;
  for (const std::string_view entry : split(chunk.substr(backends_prefix.size()), ';')) {
    if (entry.empty()) continue;
    const std::size_t colon = std::min(entry.find(':'), entry.size());
    backends.push_back({unescape(entry.substr(0, colon)),
                        unescape(entry.substr(std::min(colon + 1, entry.size())))});
  }
  return backends;
}

class RmwZenohFormat final : public KeyFormat {
 public:
  RmwZenohFormat() : KeyFormat(false) {}

  std::string data_key(const Entity& endpoint) const override {
    return formatted("{}{}/{}/{}", endpoint.domain, endpoint.name, to_dds_type(endpoint.type),
                     endpoint.hash);
  }

  std::optional<std::string> buffer_group_key(const Entity& endpoint) const override {
    return group_key_of(data_key(endpoint));
  }

  std::optional<DataKey> parse_data_key(std::string_view key) const override {
    const auto chunks = split(key, '/');
    const auto tag = std::ranges::find_if(
        chunks, [](std::string_view chunk) { return from_dds_type(chunk) != chunk; });
    if (tag == chunks.end()) return std::nullopt;
    const auto before = [&](auto chunk) {
      return std::string(key.substr(0, chunk->data() - key.data() - 1));
    };
    DataKey parsed{.path = tag == chunks.begin() ? std::string(key) : before(tag),
                   .domain = parse_integer<std::uint32_t>(chunks.front()),
                   .type = from_dds_type(*tag)};
    if (parsed.domain) parsed.name = parsed.path.substr(chunks.front().size());
    if (chunks.end() - tag > 1) parsed.hash = tag[1];
    if (chunks.end() - tag == 4 && tag[2] == "_buf") parsed.copy_of = before(tag + 2);
    return parsed;
  }

  std::string token_pattern(std::uint32_t domain) const override {
    return formatted("{}/{}/**", token_prefix, domain);
  }

  std::string format_token(const Entity& entity) const override {
    std::string token =
        formatted("{}/{}/{}/{}/{}/{}/{}/{}/{}", token_prefix, entity.domain, entity.session,
                  entity.node_id, entity.id, kind_codes.at(static_cast<std::size_t>(entity.kind)),
                  mangle(entity.enclave), mangle(entity.node_namespace), mangle(entity.node_name));
    if (entity.kind == EntityKind::Node) return token;
    token += formatted("/{}/{}/{}/{}", mangle(entity.name), to_dds_type(entity.type), entity.hash,
                       format_qos(entity.qos));
    if (!entity.backends.empty()) token += "/" + format_backends(entity.backends);
    return token;
  }

  std::optional<Entity> parse_token(std::string_view token) const override {
    const auto chunks = split(token, '/');
    // A wildcard in a type or hash would widen the key of whoever subscribes to what was announced.
    if (chunks.size() < node_chunks || chunks[0] != token_prefix ||
        std::ranges::any_of(chunks, &std::string_view::empty) ||
        token.find('*') != std::string_view::npos) {
      return std::nullopt;
    }
    const auto domain = parse_integer<std::uint32_t>(chunks[1]);
    const auto node_id = parse_integer<std::uint64_t>(chunks[3]);
    const auto id = parse_integer<std::uint64_t>(chunks[4]);
    const auto kind = std::ranges::find(kind_codes, chunks[5]);
    if (!domain || !node_id || !id || kind == kind_codes.end()) return std::nullopt;

    Entity entity{.kind = static_cast<EntityKind>(kind - kind_codes.begin()),
                  .domain = *domain,
                  .session = std::string(chunks[2]),
                  .node_id = *node_id,
                  .id = *id,
                  .enclave = demangle(chunks[6]),
                  .node_namespace = demangle(chunks[7]),
                  .node_name = demangle(chunks[8]),
                  .gid = gid_of(token)};
    if (entity.kind == EntityKind::Node) return entity;

    const auto qos = chunks.size() < endpoint_chunks ? std::nullopt : parse_qos(chunks[12]);
    if (!qos) return std::nullopt;
    entity.name = demangle(chunks[9]);
    entity.type = from_dds_type(chunks[10]);
    entity.hash = chunks[11];
    entity.qos = *qos;
    if (chunks.size() > endpoint_chunks) entity.backends = parse_backends(chunks[endpoint_chunks]);
    return entity;
  }

  Gid gid_of(std::string_view token) const override {
    const XXH128_hash_t hash = XXH3_128bits(token.data(), token.size());
    Gid gid;
    std::memcpy(gid.data(), &hash.low64, sizeof hash.low64);
    std::memcpy(gid.data() + sizeof hash.low64, &hash.high64, sizeof hash.high64);
    return gid;
  }

  Bytes write_attachment(const Attachment& attachment, AttachmentBuffer& buffer) const override {
    const std::int64_t time = attachment.source_time.time_since_epoch().count();
    std::memcpy(buffer.data(), &attachment.sequence, sizeof attachment.sequence);
    std::memcpy(buffer.data() + time_offset, &time, sizeof time);
    buffer[gid_length_offset] = sizeof(Gid);
    std::memcpy(buffer.data() + gid_offset, attachment.gid.data(), sizeof(Gid));
    return {buffer.data(), attachment_size};
  }

  std::optional<Attachment> read_attachment(Bytes bytes) const override {
    if (bytes.size() < attachment_size || bytes[gid_length_offset] != sizeof(Gid))
      return std::nullopt;
    if (std::memcmp(bytes.data(), early_label.data(), early_label.size()) == 0) return std::nullopt;
    Attachment attachment;
    std::int64_t time = 0;
    std::memcpy(&attachment.sequence, bytes.data(), sizeof attachment.sequence);
    std::memcpy(&time, bytes.data() + time_offset, sizeof time);
    std::memcpy(attachment.gid.data(), bytes.data() + gid_offset, sizeof(Gid));
    if (attachment.sequence < 0 || time < 0) return std::nullopt;
    attachment.source_time = Time(Duration(time));
    return attachment;
  }
};

}  // namespace

const KeyFormat& rmw_zenoh_format() {
  // Never destroyed: Zenoh's threads may still use it while the process exits.
  static const auto* const format = new RmwZenohFormat;
  return *format;
}

}  // namespace rozen::wire

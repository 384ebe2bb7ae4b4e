#include "wire/dds_bridge.hpp"

#include <algorithm>

#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"
#include "wire/action_names.hpp"
#include "wire/key_format.hpp"
#include "wire/qos.hpp"
#include "wire/replaced.hpp"

namespace rozen::wire {
namespace {

constexpr std::string_view escaped_slash = "§";
constexpr std::string_view hash_label = "typehash=";
// A bridge withdraws all of an id's offers of a name with the first. So each of rozen's has an id
// of its own: the session's, this mark and the endpoint's.
constexpr char own_mark = '-';

enum Chunk : std::uint8_t { Id = 1, Marker, Code, Key, TypeName, QosText };

std::string escape(std::string_view text) { return replaced(text, "/", escaped_slash); }

/// `<keyed>:<reliability>:<durability>:<history>,<depth>[:<user data>]`, in the numbers of DDS.
std::string format_dds_qos(const Entity& endpoint) {
  const Qos& qos = endpoint.qos;
  std::string text = formatted(
      ":{:d}:{:d}:{:d},{}", is_reliable(qos), is_latched(qos), qos.history == History::KeepAll,
      std::min<std::size_t>(qos.depth, std::numeric_limits<std::int32_t>::max()));
  if (endpoint.hash.starts_with("RIHS")) text += formatted(":{}{};", hash_label, endpoint.hash);
  return text;
}

/// What is left empty has the default of DDS.
std::optional<Qos> parse_dds_qos(std::string_view text, EntityKind kind) {
  const auto policies = split(text, ':');
  if (policies.size() < 4) return std::nullopt;
  const auto history = split(policies[3].empty() ? "0,1" : policies[3], ',');
  const auto number = [](std::string_view digits, int standard) {
    return digits.empty() ? standard : parse_integer<int>(digits);
  };
  const auto is_reliable = number(policies[1], kind == EntityKind::Publisher ? 1 : 0);
  const auto durability = number(policies[2], 0);
  const auto keeps_all = number(history.front(), 0);
  const auto depth = number(history.back(), 1);
  if (history.size() != 2 || !is_reliable || !durability || !keeps_all || !depth)
    return std::nullopt;
  return Qos{.history = *keeps_all == 0 ? History::KeepLast : History::KeepAll,
             .depth = static_cast<std::size_t>(std::max(*depth, 0)),
             .reliability = *is_reliable == 0 ? Reliability::BestEffort : Reliability::Reliable,
             // A bridge keeps no history for the two durabilities that ROS lacks.
             .durability = *durability == 1 ? Durability::TransientLocal : Durability::Volatile};
}

bool differs_on_humble(const std::string& type) {
  if (try_canonical_type_name(type) != type) return false;
  const TypePtr humble = standard_type(type, Distro::Humble);
  const TypePtr later = humble ? standard_type(type, Distro::Jazzy) : nullptr;
  return later && later->hash != humble->hash;
}

/// A topic has its hash in its user data. One that has none is mostly Humble's, but may be that of
/// micro-ROS on any distro. So it counts as Humble's only where that is known to matter.
std::string hash_in(std::string_view qos, const std::string& type) {
  const std::size_t label = qos.find(hash_label);
  if (label == std::string_view::npos)
    return std::string(differs_on_humble(type) ? no_type_hash : unknown_type_hash);
  const std::string_view hash = split(qos.substr(label + hash_label.size()), ';').front();
  // A bridge fills in zeros where it has none.
  const bool is_real = hash.starts_with("RIHS01_") && hash.find_last_not_of('0') > hash.find('_');
  return std::string(is_real ? hash : unknown_type_hash);
}

/// Not one that would widen a key, or lead into Zenoh's own.
bool is_plain_key(std::string_view key) {
  return key.find_first_of("*$?#@") == std::string_view::npos &&
         std::ranges::none_of(split(key, '/'), &std::string_view::empty);
}

std::vector<Entity> parts_of(const Entity& action) {
  const bool is_server = action.kind == EntityKind::Service;
  const EntityKind topic_kind = is_server ? EntityKind::Publisher : EntityKind::Subscription;
  std::vector<Entity> parts;
  const auto add = [&](const ActionPart& part, EntityKind kind, const Qos& qos = {}) {
    Entity& added = parts.emplace_back(action);
    added.kind = kind;
    added.name = part.name_in(action.name);
    added.type = part.type_in(action.type);
    added.qos = qos;
  };
  add(feedback, topic_kind);
  add(goal_status, topic_kind, Qos::action_status_default());
  add(get_result, action.kind);
  add(cancel_goal, action.kind);
  add(send_goal, action.kind);
  return parts;
}

/// A bridge does not say which nodes it serves, but each node with parameters has this service.
std::optional<Entity> node_behind(const Entity& service) {
  constexpr std::string_view suffix = "/list_parameters";
  if (service.type != "rcl_interfaces/srv/ListParameters" || !service.name.ends_with(suffix) ||
      service.name == suffix)
    return std::nullopt;
  const std::string name = service.name.substr(0, service.name.size() - suffix.size());
  const std::size_t slash = name.rfind('/');
  return Entity{.session = service.session,
                .node_id = service.node_id,
                .node_namespace = name.substr(0, std::max<std::size_t>(slash, 1)),
                .node_name = name.substr(slash + 1)};
}

std::optional<std::vector<Entity>> entities_in(const std::vector<std::string_view>& chunks) {
  Entity entity{.session = std::string(chunks[Id]),
                .node_id = dds_bridge_node_id,
                .node_name = formatted("dds_bridge_{:.8}", chunks[Id])};
  if (chunks.size() == Code) return std::vector{entity};
  if (chunks.size() <= TypeName) return std::nullopt;

  const std::string key = unescape_dds_bridge_chunk(chunks[Key]);
  entity.name = "/" + key;
  entity.type = unescape_dds_bridge_chunk(chunks[TypeName]);
  if (!is_plain_key(key) || !is_plain_key(entity.type)) return std::nullopt;
  const std::string_view code = chunks[Code];
  if (code == "MP" || code == "MS") {
    entity.kind = code == "MP" ? EntityKind::Publisher : EntityKind::Subscription;
    const auto qos =
        chunks.size() > QosText ? parse_dds_qos(chunks[QosText], entity.kind) : std::nullopt;
    if (!qos) return std::nullopt;
    entity.qos = *qos;
    entity.hash = hash_in(chunks[QosText], entity.type);
    return std::vector{entity};
  }

  entity.kind = code.ends_with('S') ? EntityKind::Service : EntityKind::Client;
  entity.hash = unknown_type_hash;
  if (code == "AS" || code == "AC") return parts_of(entity);
  if (code != "SS" && code != "SC") return std::nullopt;
  if (const auto node = code == "SS" ? node_behind(entity) : std::nullopt)
    return std::vector{entity, *node};
  return std::vector{entity};
}

}  // namespace

std::optional<std::vector<Entity>> parse_dds_bridge_token(std::string_view token) {
  const auto chunks = split(token, '/');
  if (chunks.size() <= Marker || chunks.front() != "@" || chunks[Marker] != "@ros2_lv" ||
      token.contains('*'))
    return std::nullopt;
  if (chunks[Id].contains(own_mark)) return std::vector<Entity>();
  auto entities = entities_in(chunks);
  if (!entities) return std::nullopt;
  for (Entity& entity : *entities)
    entity.gid = rmw_zenoh_format().gid_of(formatted("{}{}", token, entity.name));
  return entities;
}

// Subscriptions and clients get none. A bridge serves them without one, with the type and QoS that
// it finds on DDS. Given a token it would keep to that, and so miss a best-effort publisher that
// starts later; and as the last such token went it would stop reading, whoever still listens.
std::optional<std::string> dds_bridge_token(const Entity& endpoint) {
  const auto token = [&](std::string_view code, std::string_view name, std::string_view type) {
    return formatted("@/{}{}{}/@ros2_lv/{}/{}/{}", endpoint.session, own_mark, endpoint.id, code,
                     escape(name.substr(1)), escape(type));
  };
  const bool is_service = endpoint.kind == EntityKind::Service;
  if (const std::string action = send_goal.action_of(endpoint.name); is_service && !action.empty())
    return token("AS", action, send_goal.action_type_of(endpoint.type));
  // The action's token covers them. One of their own would have all carried twice.
  const auto is_it = [&](const ActionPart& part) { return endpoint.name.ends_with(part.suffix); };
  if (std::ranges::any_of(action_parts, is_it)) return std::nullopt;
  if (is_service) return token("SS", endpoint.name, endpoint.type);
  if (endpoint.kind != EntityKind::Publisher) return std::nullopt;
  return formatted("{}/{}", token("MP", endpoint.name, endpoint.type), format_dds_qos(endpoint));
}

std::string unescape_dds_bridge_chunk(std::string_view chunk) {
  return replaced(chunk, escaped_slash, "/");
}

}  // namespace rozen::wire

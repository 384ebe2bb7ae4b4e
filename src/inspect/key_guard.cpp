#include "inspect/key_guard.hpp"

#include <algorithm>

#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "transport/key_expression.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/key_format.hpp"

namespace rozen::inspect {
namespace {

using Kind = Hazard::Kind;
using transport::intersect;

constexpr std::string_view bridge_tokens = "**/@/*/@ros2_lv/**";
constexpr std::string_view namespaced_tokens = "*/**/@ros2_lv/**";
constexpr std::array<std::string_view, 4> signal_chunks{"@ros2_lv", "@ros2_pub_cache", "@adv",
                                                        "@rozen"};

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// No wildcard matches a chunk that starts with `@`, so only a key that names it has it.
bool has_chunk(std::string_view expression, std::string_view chunk) {
  return std::ranges::count(split(expression, '/'), chunk) != 0;
}

/// What no key expression can say: whether a chunk can match a number.
bool may_be_number(std::string_view chunk, std::string_view digits) {
  return chunk.find_first_not_of(std::string(digits) + "$*") == std::string_view::npos;
}

bool may_begin_with_domain(std::string_view expression) {
  return may_be_number(split(expression, '/').front(), "0123456789");
}

bool may_end_with_gid(std::string_view expression) {
  return may_be_number(split(expression, '/').back(), "0123456789abcdef");
}

bool may_match_data_key(std::string_view expression, std::string_view root,
                        std::string_view suffix = "") {
  return std::ranges::any_of(
      std::array<std::string_view, 2>{"RIHS01_$*", no_type_hash}, [&](std::string_view hash) {
        return intersect(expression, formatted("{}/*/**/$*::dds_::$*/{}{}", root, hash, suffix));
      });
}

bool may_match_topic(std::string_view expression, std::string_view root) {
  return may_match_data_key(expression, root) ||
         may_match_data_key(expression, root, "/_buf_cpu") ||
         (may_end_with_gid(expression) && may_match_data_key(expression, root, "/_buf/*"));
}

/// A service's key has no message's tag, and none of the chunks that topics keep their history
/// under.
bool rules_out_services(std::string_view expression) {
  return contains(expression, "::msg::dds_::") || has_chunk(expression, "@adv");
}

Hazard topic_hazard(std::string_view expression) {
  return {Kind::Topic, formatted("'{}' can match the key of a ROS topic", expression)};
}

Hazard service_hazard(std::string_view expression) {
  return {Kind::Service, formatted("'{}' can match the key of a ROS service", expression)};
}

/// A zero, then one of the representations that DDS numbers.
bool begins_with_cdr_header(std::string_view value) {
  return value.size() >= 2 && value[0] == 0 && static_cast<std::uint8_t>(value[1]) <= 0x15;
}

}  // namespace

std::optional<Hazard> hazard_of_put(std::string_view expression, std::string_view value) {
  if (has_chunk(expression, "@"))
    return Hazard{Kind::AdminSpace, formatted("'{}' is in Zenoh's admin space", expression)};
  const auto is_named = [&](std::string_view chunk) { return has_chunk(expression, chunk); };
  if (contains(expression, "::dds_::") || std::ranges::any_of(signal_chunks, is_named) ||
      (may_begin_with_domain(expression) && may_match_topic(expression, "*"))) {
    return topic_hazard(expression);
  }
  if (begins_with_cdr_header(value))
    return Hazard{Kind::CdrValue, "the value begins with a CDR header, as a ROS message does"};
  return std::nullopt;
}

std::optional<Hazard> hazard_of_get(std::string_view expression) {
  if (rules_out_services(expression)) return std::nullopt;
  if ((contains(expression, "::dds_::") && !has_chunk(expression, "@")) ||
      (may_begin_with_domain(expression) && may_match_data_key(expression, "*"))) {
    return service_hazard(expression);
  }
  return std::nullopt;
}

AnnouncedKeys::AnnouncedKeys(Inspector& inspector) {
  for (const std::string& token : tokens_matching(inspector, bridge_tokens))
    read_bridge_token(token);
  const wire::KeyFormat& ros2dds = wire::ros2dds_format();
  for (const std::string& token : tokens_matching(inspector, ros2dds.token_pattern(0))) {
    const auto own = ros2dds.parse_token(token);
    if (!own || own->kind == EntityKind::Node) continue;
    bridged_.insert({ros2dds.data_key(*own),
                     own->kind == EntityKind::Service || own->kind == EntityKind::Client});
  }
  for (const std::string& token : tokens_matching(inspector, namespaced_tokens)) {
    if (const auto announced = read_graph_token(token))
      roots_.insert(formatted("{}{}", announced->prefix, announced->entity.domain));
  }
}

// A bridge has `@/<zid>/@ros2_lv`, and for each of its routes `.../<kind>/<key>/<type>[/<qos>]`.
void AnnouncedKeys::read_bridge_token(std::string_view token) {
  has_bridge_ = true;
  const auto chunks = split(token, '/');
  const auto start = std::ranges::find(chunks, "@");
  if (chunks.end() - start < 5) return;
  const std::string_view kind = start[3];
  const std::string prefix(token.substr(0, start->data() - token.data()));
  const std::string key = prefix + wire::unescape_dds_bridge_chunk(start[4]);
  if (kind.starts_with('A')) {
    for (const char* service : {"send_goal", "cancel_goal", "get_result"})
      bridged_.insert({formatted("{}/_action/{}", key, service), true});
    for (const char* topic : {"feedback", "status"})
      bridged_.insert({formatted("{}/_action/{}", key, topic), false});
  } else {
    bridged_.insert({key, !kind.starts_with('M')});
  }
}

std::optional<Hazard> AnnouncedKeys::hazard_of_put(std::string_view expression) const {
  for (const Route& route : bridged_) {
    if (route.is_service || !intersect(expression, route.pattern)) continue;
    return Hazard{Kind::Topic,
                  formatted("'{}' matches '{:.200}', a ROS topic of zenoh-bridge-ros2dds",
                            expression, route.pattern)};
  }
  for (const std::string& root : roots_) {
    if (may_match_topic(expression, root)) return topic_hazard(expression);
  }
  return std::nullopt;
}

std::optional<Hazard> AnnouncedKeys::hazard_of_get(std::string_view expression) const {
  for (const Route& route : bridged_) {
    if (!route.is_service || !intersect(expression, route.pattern)) continue;
    return Hazard{Kind::Service,
                  formatted("'{}' matches '{:.200}', a ROS service of zenoh-bridge-ros2dds",
                            expression, route.pattern)};
  }
  if (rules_out_services(expression)) return std::nullopt;
  for (const std::string& root : roots_) {
    if (may_match_data_key(expression, root)) return service_hazard(expression);
  }
  return std::nullopt;
}

}  // namespace rozen::inspect

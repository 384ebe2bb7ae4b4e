#include "graph/mismatch.hpp"

#include "rozen/registry.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
#include "wire/buffer_group.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/qos.hpp"

namespace rozen::graph {

EntityKind opposite_of(EntityKind kind) {
  if (kind == EntityKind::Service) return EntityKind::Client;
  if (kind == EntityKind::Client) return EntityKind::Service;
  return kind == EntityKind::Publisher ? EntityKind::Subscription : EntityKind::Publisher;
}

KeyDifference key_difference(const Entity& one, const Entity& other) {
  if (one.type != other.type) return KeyDifference::Type;
  if (one.hash == other.hash || one.hash == unknown_type_hash || other.hash == unknown_type_hash)
    return KeyDifference::None;
  return one.hash == no_type_hash || other.hash == no_type_hash ? KeyDifference::Distro
                                                                : KeyDifference::Hash;
}

bool is_outside_buffer_keys(const Entity& publisher, const Entity& subscription) {
  return wire::is_buffer_aware(publisher) && subscription.backends.empty();
}

std::string type_mismatch(const Entity& publisher, const Entity& subscription) {
  const KeyDifference difference = key_difference(publisher, subscription);
  if (difference == KeyDifference::None) return "";
  const char* remedy = difference == KeyDifference::Type ? "Use one type on both ends"
                       : difference == KeyDifference::Distro
                           ? "One end is Humble and the other is not: give both the same distro, "
                             "unless `rozen bridge` joins them"
                           : "Their definitions differ: build both from the same one";
  const bool is_topic = publisher.kind == EntityKind::Publisher;
  return formatted("no data flows on {}: {} {} {} ({}), but {} {} {} ({}). {}", publisher.name,
                   publisher.node(), is_topic ? "publishes" : "serves", publisher.type,
                   publisher.hash, subscription.node(), is_topic ? "subscribes to" : "calls it as",
                   subscription.type, subscription.hash, remedy);
}

std::string qos_mismatch(const Entity& publisher, const Entity& subscription) {
  const std::string shortfall = wire::qos_shortfall(publisher.qos, subscription.qos);
  if (shortfall.empty()) return "";
  return formatted("on {}, {} offers less than {} asks for in {}. {}", publisher.name,
                   publisher.node(), subscription.node(), shortfall,
                   shortfall_effect(publisher, subscription));
}

std::string_view shortfall_effect(const Entity& publisher, const Entity& subscription) {
  // A bridge's writer is reliable, but has the durability of the end that it met first.
  return wire::is_behind_dds_bridge(subscription) && wire::is_latched(subscription.qos) &&
                 !wire::is_latched(publisher.qos)
             ? "DDS may then deliver nothing"
             : "Data flows, without that guarantee";
}

std::string buffer_mismatch(const Entity& publisher, const Entity& subscription) {
  if (!is_outside_buffer_keys(publisher, subscription)) return "";
  return formatted("{} will hear nothing on {} from {}, which sends only to its buffer group. {}",
                   subscription.node(), publisher.name, publisher.node(),
                   wire::is_latched(subscription.qos)
                       ? "Make the subscription volatile, or the publisher transient local"
                       : "Subscribe with BufferGroup::Cpu");
}

std::string no_server(const std::string& name, const std::vector<ServiceInfo>& known) {
  std::vector<std::string> served;
  for (const ServiceInfo& service : known) {
    if (service.servers != 0) served.push_back(service.name);
  }
  if (served.empty()) return formatted("nothing serves {}, or anything like it", name);
  return formatted("nothing serves {}; the nearest that is served is {}", name,
                   nearest(name, served));
}

}  // namespace rozen::graph

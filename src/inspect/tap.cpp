#include "inspect/tap.hpp"

#include <algorithm>

#include "graph/twins.hpp"
#include "rozen/registry.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/hash.hpp"
#include "wire/buffer_group.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect {
namespace {

/// The most that all publishers offer. Keep-last, since a slow observer must not push back.
Qos qos_for(const std::vector<Entity>& publishers) {
  const auto all = [&](auto has) { return std::ranges::all_of(publishers, has, &Entity::qos); };
  Qos qos{.depth = 10000};
  if (!all(wire::is_reliable)) qos.reliability = Reliability::BestEffort;
  if (!publishers.empty() && all(wire::is_latched)) qos.durability = Durability::TransientLocal;
  return qos;
}

/// A DDS bridge keeps ten times the history of a publisher, in case there are several. Except on
/// /tf_static, the rest is mostly values that have been replaced.
std::size_t history_depth(const std::vector<Entity>& publishers, std::size_t most) {
  if (std::ranges::none_of(publishers, wire::is_behind_dds_bridge)) return most;
  std::size_t depth = 0;
  for (const Entity& publisher : publishers) {
    if (publisher.qos.history == History::KeepAll || publisher.type == "tf2_msgs/msg/TFMessage")
      return most;
    depth += std::clamp<std::size_t>(publisher.qos.depth, 1, most);
  }
  return std::min(depth, most);
}

}  // namespace

Tap::Tap(Inspector& inspector, std::string_view topic, TapOptions options, Callback callback)
    : inspector_(inspector),
      topic_(Inspector::resolve(topic)),
      options_(std::move(options)),
      callback_(std::move(callback)) {
  if (!options_.type.empty()) options_.type = canonical_type_name(options_.type);
  watch_ = inspector.node().watch(topic_, [this] { follow_graph(); });
}

void Tap::follow_graph() {
  const std::string& type = options_.type;
  auto publishers = inspector_.others(topic_, EntityKind::Publisher);
  for (const Entity& twin : graph::take_twins(publishers)) twins_.insert(twin.gid);
  std::erase_if(publishers, [&](const Entity& publisher) {
    if (type.empty() || publisher.type == type) return false;
    warn_once(formatted("no data flows on {}: {} publishes {} ({}), not {}", topic_,
                        publisher.node(), publisher.type, publisher.hash, type));
    return true;
  });
  if (!publishers.empty()) {
    follow(publishers);
  } else if (!type.empty() && channels_.empty()) {
    subscribe(inspector_.own_type(type), {});
  } else if (channels_.empty()) {
    // A plain Zenoh program announces nothing, but those who listen to it do.
    follow(inspector_.others(topic_, EntityKind::Subscription));
  }
}

Tap::Variant Tap::variant_of(const Entity& endpoint) const {
  const bool is_on_trust = endpoint.hash == unknown_type_hash &&
                           inspector_.link().registry().find(endpoint.type, endpoint.hash);
  return {endpoint.type, is_on_trust ? inspector_.own_type(endpoint.type).hash : endpoint.hash};
}

void Tap::follow(const std::vector<Entity>& endpoints) {
  std::map<Variant, std::vector<Entity>> variants;
  std::set<Variant> bridged;
  for (const Entity& endpoint : endpoints) {
    const Variant variant = variant_of(endpoint);
    variants[variant].push_back(endpoint);
    if (wire::is_behind_dds_bridge(endpoint)) bridged.insert(variant);
  }
  // A guess that was made before any publisher came would look like a mismatch to them.
  std::erase_if(channels_, [&](const auto& entry) {
    return !variants.contains(entry.first) && entry.second.subscription.statistics().received == 0;
  });
  std::vector<std::string> unknown;
  for (auto& [variant, group] : variants) {
    try {
      const Entity first = group.front();
      if (first.kind != EntityKind::Publisher) group.clear();
      // Before the layout is fetched, so that the subscription holds what comes meanwhile.
      Channel& channel = subscribe(
          {first.type, variant.second, inspector_.link().registry().find(first.type, first.hash)},
          group);
      if (!channel.codec && options_.needs_layout)
        channel.codec.emplace(inspector_.node().type_of(first).layout, inspector_.limits());
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Closed) throw;
      channels_.erase(variant);
      unknown.emplace_back(error.what());
    }
  }
  for (auto& [variant, channel] : channels_)
    channel.passes_over_bridges = !bridged.empty() && !bridged.contains(variant);
  if (!unknown.empty() && unknown.size() == variants.size() &&
      endpoints.front().kind == EntityKind::Publisher) {
    throw Error(ErrorCode::UnknownType, unknown.front());
  }
  for (const std::string& reason : unknown) warn_once(reason);
}

Tap::Channel& Tap::subscribe(const EndpointType& type, const std::vector<Entity>& publishers) {
  Qos qos = qos_for(publishers);
  if (!options_.history) qos.durability = Durability::Volatile;
  if (wire::is_latched(options_.qos.applied_to(qos)))
    qos.depth = history_depth(publishers, qos.depth);
  // Only a reliable subscription logs its losses.
  if (!options_.warn_of_losses) qos.reliability = Reliability::BestEffort;
  qos = options_.qos.applied_to(qos);
  const auto [entry, is_new] = channels_.try_emplace({type.name, type.hash});
  Channel& channel = entry->second;
  if (!is_new) {
    // Starting again could repeat or skip a message, so it takes a reason.
    const bool latched = wire::is_latched(channel.subscription.entity().qos);
    const bool misses_history =
        !latched && wire::is_latched(qos) && channel.subscription.statistics().received == 0;
    const bool misses_buffers =
        latched && !wire::is_latched(qos) && std::ranges::any_of(publishers, wire::is_buffer_aware);
    if (!misses_history && !misses_buffers) return channel;
    channel.subscription.close();
  }
  if (type.layout && !channel.codec) channel.codec.emplace(type.layout, inspector_.limits());
  channel.subscription = inspector_.node().subscribe(
      topic_, type, [this, &channel](const Sample& sample) { on_sample(channel, sample); },
      {.qos = qos,
       .warn_of_mismatches = false,
       .obey_lifespan = false,
       .queue_bytes = std::size_t{64} << 20});
  return channel;
}

void Tap::on_sample(const Channel& channel, const Sample& sample) {
  if (twins_.contains(sample.info.publisher)) return;
  if (channel.passes_over_bridges && sample.info.source_time == Time()) return;
  if (options_.warn_of_losses &&
      sample.info.receive_time - last_report_ > std::chrono::milliseconds(1)) {
    last_report_ = sample.info.receive_time;
    const std::uint64_t dropped = statistics().dropped;
    if (passed_milestone(std::exchange(reported_dropped_, dropped), dropped))
      warn("messages on {} come faster than they are read: {} skipped so far", topic_, dropped);
  }
  try {
    callback_(sample, channel.codec ? &*channel.codec : nullptr);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::BadPayload) throw;
    ++malformed_;
    if (passed_milestone(malformed_ - 1, malformed_)) {
      warn("passed over a message on {} ({} so far): it is not a valid {}: {}", topic_, malformed_,
           channel.subscription.entity().type, error.what());
    }
  }
}

SubscriptionStatistics Tap::statistics() const {
  SubscriptionStatistics total{.malformed = malformed_};
  for (const auto& [variant, channel] : channels_) {
    const SubscriptionStatistics own = channel.subscription.statistics();
    total.received += own.received;
    total.dropped += own.dropped;
    total.lost += own.lost;
  }
  return total;
}

void Tap::warn_once(const std::string& text) {
  if (warned_.insert(text).second) log(LogLevel::Warn, text);
}

std::string Tap::explain_silence() const {
  if (const std::size_t count = inspector_.others(topic_, EntityKind::Publisher).size()) {
    return formatted("{} has {} publisher{}", topic_, count, count == 1 ? "" : "s");
  }
  std::vector<std::string> published;
  for (const TopicInfo& topic : inspector_.topics(true)) {
    if (topic.publishers != 0) published.push_back(topic.name);
  }
  if (published.empty()) return formatted("nothing publishes {}, or any other topic", topic_);
  return formatted("nothing publishes {}; the nearest topic is {}", topic_,
                   nearest(topic_, published));
}

}  // namespace rozen::inspect

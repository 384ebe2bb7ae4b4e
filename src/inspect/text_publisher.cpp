#include "inspect/text_publisher.hpp"

#include <algorithm>

#include "graph/twins.hpp"
#include "inspect/lookup.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/qos.hpp"

namespace rozen::inspect {

TextPublisher::TextPublisher(Inspector& inspector, std::string_view topic, std::string_view type,
                             std::string value, const QosChoice& qos, Check check)
    : inspector_(inspector),
      topic_(Inspector::resolve(topic)),
      type_(type.empty() ? type_for(inspector, NameKind::Topic, topic_).name
                         : canonical_type_name(type)),
      value_(std::move(value)),
      check_(std::move(check)) {
  const bool any_latched = std::ranges::any_of(inspector.others(topic_, EntityKind::Subscription),
                                               wire::is_latched, &Entity::qos);
  const bool latches = qos.durability == Durability::TransientLocal ||
                       (any_latched && qos.durability != Durability::Volatile);
  qos_ = qos.applied_to(latches ? Qos::latched() : Qos{});
  follow_graph();
  watch_ = inspector.node().watch(topic_, [this] { follow_graph(); });
}

TypePtr TextPublisher::layout_of(const Entity& subscription) try {
  const auto [entry, is_new] = layouts_.try_emplace(subscription.hash);
  if (is_new) entry->second = inspector_.node().type_of(subscription).layout;
  return entry->second;
} catch (const Error& error) {
  if (error.code() != ErrorCode::UnknownType) throw;
  warn("{}", error.what());
  return nullptr;
}

std::size_t TextPublisher::subscriber_count() const {
  std::size_t total = 0;
  for (const auto& [hash, outlet] : outlets_) total += outlet.publisher.subscriber_count();
  return total;
}

void TextPublisher::follow_graph() {
  std::map<std::string, TypePtr> layouts;
  for (const Entity& other :
       graph::reached_once(inspector_.others(topic_, EntityKind::Subscription))) {
    if (inspector_.link().has_fixed_distro || other.type != type_) continue;
    // One whose layout is unknown is a mismatch, which the publisher reports.
    const TypePtr layout = layout_of(other);
    if (!layout) continue;
    // A DDS bridge would hear every outlet, so beside one there is only its own.
    if (wire::is_behind_dds_bridge(other)) {
      layouts = {{other.hash, layout}};
      break;
    }
    layouts[other.hash] = layout;
  }
  if (layouts.empty() && outlets_.empty()) {
    // Another publisher may know a type that this machine does not.
    const auto peers = inspector_.others(topic_, EntityKind::Publisher);
    const auto peer = std::ranges::find(peers, type_, &Entity::type);
    const bool follows =
        peer != peers.end() && !inspector_.link().has_fixed_distro && layout_of(*peer);
    const EndpointType own =
        follows ? EndpointType(type_, peer->hash, layout_of(*peer)) : inspector_.own_type(type_);
    layouts[own.hash] = own.layout;
  }
  if (layouts.empty()) return;

  std::erase_if(outlets_, [&](const auto& outlet) { return !layouts.contains(outlet.first); });
  for (const auto& [hash, layout] : layouts) {
    if (outlets_.contains(hash)) continue;
    const TextCodec codec(layout, inspector_.limits());
    // A value that does not fit is refused before anyone sees a publisher.
    const Payload trial = codec.encode(value_);
    if (check_) check_(layout, trial);
    // With several layouts served, each would take the others' subscriptions for a mismatch.
    const PublisherOptions options{.qos = qos_, .warn_of_mismatches = layouts.size() == 1};
    outlets_.emplace(
        hash, Outlet{codec, inspector_.node().publisher(topic_, {type_, hash, layout}, options)});
  }
}

bool TextPublisher::wait_for_subscribers(std::size_t count, Duration timeout) {
  const SteadyTime deadline = deadline_after(timeout);
  if (!inspector_.spin_until([&] { return subscriber_count() >= count; }, timeout)) return false;
  // The routes follow their tokens within moments, unless an access rule blocks them.
  constexpr std::chrono::seconds route_timeout{2};
  return std::ranges::all_of(outlets_, [&](const auto& outlet) {
    const RawPublisher& publisher = outlet.second.publisher;
    return publisher.wait_for_subscribers(
        std::min<std::size_t>(publisher.subscriber_count(), 1),
        std::min<Duration>(deadline - SteadyClock::now(), route_timeout));
  });
}

std::string TextPublisher::publish() {
  std::string sent;
  for (auto& [hash, outlet] : outlets_) {
    const Payload payload = outlet.codec.encode(value_);
    outlet.publisher.publish(payload);
    sent = outlet.codec.to_json(payload);
  }
  return sent;
}

}  // namespace rozen::inspect

#include "bag/outlet.hpp"

#include <algorithm>

#include "rozen/registry.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "types/adapt.hpp"
#include "types/hash.hpp"
#include "types/standard.hpp"
#include "wire/qos.hpp"

namespace rozen::bag {

using namespace std::chrono_literals;

bool is_mostly_humble(const Graph& graph) {
  std::size_t of_humble = 0;
  std::size_t all = 0;
  for (const TopicInfo& topic : graph.topics()) {
    for (const Entity& endpoint : graph.endpoints(topic.name)) {
      of_humble += endpoint.hash == no_type_hash ? 1 : 0;
      ++all;
    }
  }
  return of_humble > all / 2;
}

bool is_static_frames(const BagTopic& topic) {
  return topic.type == "tf2_msgs/msg/TFMessage" &&
         std::ranges::any_of(topic.offered, wire::is_latched);
}

Qos played_qos(const BagTopic& topic) {
  const std::vector<Qos>& offered = topic.offered;
  if (offered.empty()) return {};
  Qos qos = offered.front();
  if (std::ranges::count(offered, qos) != std::ssize(offered)) {
    // Latching what one of them did not latch would hand old commands to a node that starts later.
    qos = std::ranges::all_of(offered, wire::is_latched) ? Qos::latched() : Qos{};
    if (std::ranges::none_of(offered, wire::is_reliable)) qos.reliability = Reliability::BestEffort;
  }
  if (is_static_frames(topic)) return Qos::latched(std::clamp<std::size_t>(topic.count, 1, 10000));
  if (wire::is_latched(qos)) {
    // One publisher stands for them all. DDS does not tell the recorder a depth.
    qos.depth = 0;
    for (const Qos& one : offered) qos.depth += std::max<std::size_t>(one.depth, 1);
  }
  if (qos.depth == 0) qos.depth = Qos{}.depth;
  return qos;
}

Outlet::Outlet(Node& node, const BagTopic& topic, std::string name, const Qos& qos,
               std::optional<Distro> distro, bool is_network_humble)
    : node_(node), topic_(topic), name_(std::move(name)), qos_(qos), has_fixed_distro_(distro) {
  if (distro) open_for(*distro);
  for (const Entity& other : node.graph().endpoints(name_)) serve(other);
  if (forms_.empty() && is_network_humble) open_matching(std::string(no_type_hash));
  if (forms_.empty()) open(topic.layout ? topic.layout->hash : topic.hash, topic.layout);
}

TypePtr Outlet::layout_on(Distro distro) const {
  return adapt_standard_types(topic_.layout,
                              Registry({.distro = distro, .use_environment = false}));
}

void Outlet::open_for(Distro distro) {
  const TypePtr layout = topic_.layout ? layout_on(distro) : nullptr;
  open(distro == Distro::Humble ? "" : layout ? layout->hash : topic_.hash, layout);
}

// Only standard types are converted. Between two versions of any other, a field that is matched by
// its name may not mean the same.
void Outlet::open_matching(const std::string& hash) {
  if (hash == no_type_hash) {
    // Nothing would show that a later distro's unknown layout is not Humble's.
    if (topic_.layout || topic_.hash.empty()) open_for(Distro::Humble);
    return;
  }
  if (topic_.layout && hash == topic_.layout->hash) return open(hash, topic_.layout);
  if (hash == topic_.hash) return open(hash, nullptr);
  if (!topic_.layout) return;
  for (const Distro distro : all_distros) {
    if (const TypePtr layout = layout_on(distro); layout->hash == hash) return open(hash, layout);
  }
}

void Outlet::serve(const Entity& subscription) {
  const std::string& hash = subscription.hash;
  const bool is_of_type = subscription.type == topic_.type;
  // A DDS bridge that knows no hash takes any form.
  const auto is_served = [&] {
    return is_of_type && (forms_.contains(hash) || hash == unknown_type_hash);
  };
  if (subscription.kind != EntityKind::Subscription || is_served() ||
      !tried_.insert(subscription.type + hash).second) {
    return;
  }
  std::string reason = has_fixed_distro_ ? "--distro or ROS_DISTRO fixes what is played"
                                         : "the recording has another, or no definition of it";
  try {
    if (is_of_type && !has_fixed_distro_) open_matching(hash);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::TypeMismatch && error.code() != ErrorCode::BadDefinition) throw;
    reason = error.what();
  }
  if (is_served()) return;
  warn("{} gets nothing on {}: it takes {} ({}), but {}", subscription.node(), name_,
       subscription.type, hash, reason);
}

/// An empty hash is Humble's.
void Outlet::open(const std::string& hash, const TypePtr& layout) {
  const std::string on_wire = hash.empty() ? std::string(no_type_hash) : hash;
  std::optional<Converter> converter;
  if (layout && layout->hash != topic_.layout->hash) converter.emplace(topic_.layout, layout);
  // With no queue, no command of a keep-all topic is left to go out after Ctrl-C.
  RawPublisher publisher = node_.publisher(
      name_, {topic_.type, on_wire, layout},
      {.qos = qos_, .warn_of_mismatches = false, .queue_bytes = 0, .max_blocking_time = 1s});
  Form& form = forms_[on_wire] = {std::move(publisher), std::move(converter)};
  for (const Payload& payload : history_) send(form, payload, [] { return true; });
}

std::size_t Outlet::subscriber_count() const {
  std::size_t total = 0;
  for (const auto& [hash, form] : forms_) total += form.publisher.subscriber_count();
  return total;
}

void Outlet::wait_for_routes() const {
  for (const auto& [hash, form] : forms_)
    form.publisher.wait_for_subscribers(form.publisher.subscriber_count(), 1s);
}

void Outlet::publish(const Payload& payload, const std::function<bool()>& gives_up) {
  // A copy, since a history would keep the whole chunk of each message.
  const Payload sent = wire::is_latched(qos_) ? Payload(payload.to_vector()) : payload;
  if (wire::is_latched(qos_)) {
    history_.push_back(sent);
    if (history_.size() > qos_.depth) history_.pop_front();
  }
  for (auto& [hash, form] : forms_) send(form, sent, gives_up);
}

void Outlet::send(Form& form, const Payload& payload, const std::function<bool()>& gives_up) {
  do {
    try {
      return form.publisher.publish(form.converter ? form.converter->convert(payload) : payload);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Timeout) continue;
      if (error.code() != ErrorCode::BadPayload) throw;
      ++malformed_;
      if (passed_milestone(malformed_ - 1, malformed_))
        warn("passed over a message on {} ({} so far): {}", name_, malformed_, error.what());
      return;
    }
  } while (!gives_up());
}

}  // namespace rozen::bag

#include "inspect/key_tap.hpp"

#include "endpoint/context_core.hpp"
#include "support/report.hpp"
#include "transport/key_expression.hpp"
#include "wire/buffer_group.hpp"

namespace rozen::inspect {
namespace {

using transport::intersect;
using transport::KeyedSample;

const wire::KeyFormat& format() { return wire::rmw_zenoh_format(); }

std::string key_of(const Announced& topic) {
  return topic.prefix + format().data_key(topic.entity);
}

bool covers(std::string_view pattern, const std::string& data_key) {
  return intersect(pattern, data_key) || intersect(pattern, wire::group_key_of(data_key));
}

/// Whether the tap gets that message on the group's key too.
bool is_repeat(std::string_view pattern, const KeyedSample& sample) {
  const auto parsed = format().parse_data_key(sample.key);
  return parsed && !parsed->copy_of.empty() && covers(pattern, parsed->copy_of);
}

}  // namespace

struct KeyTap::Arrivals {
  std::mutex mutex;
  std::map<std::string, Announced> by_key;
};

KeyTap::KeyTap(Inspector& inspector, std::string pattern, transport::KeyedHandler handler)
    : inspector_(inspector),
      pattern_(std::move(pattern)),
      handler_(std::move(handler)),
      arrivals_(std::make_shared<Arrivals>()) {
  declarations_.push_back(plain_session(inspector).subscribe(
      pattern_, [pattern = pattern_, handler = handler_](KeyedSample&& sample) {
        if (!is_repeat(pattern, sample)) handler(std::move(sample));
      }));
  declarations_.push_back(inspector.link().shared().session.watch_tokens(
      all_graph_tokens,
      [pattern = pattern_, arrivals = arrivals_](std::string_view token, bool alive) {
        const auto topic = alive ? read_graph_token(token) : std::nullopt;
        if (!topic || topic->entity.kind != EntityKind::Publisher ||
            !wire::is_buffer_aware(topic->entity) || !covers(pattern, key_of(*topic))) {
          return;
        }
        const std::lock_guard lock(arrivals->mutex);
        arrivals->by_key.emplace(key_of(*topic), *topic);
      }));
}

KeyTap::~KeyTap() {
  // Subscriptions leave before their node.
  while (!declarations_.empty()) declarations_.pop_back();
}

void KeyTap::listen(Duration timeout, const std::function<bool()>& done) {
  const auto follow = [&] {
    std::map<std::string, Announced> arrived;
    {
      const std::lock_guard lock(arrivals_->mutex);
      arrived.swap(arrivals_->by_key);
    }
    for (const auto& [key, publisher] : arrived) {
      if (joined_.insert(key).second) join(publisher);
    }
    return done();
  };
  poll_until(inspector_, follow, timeout);
}

void KeyTap::join(const Announced& publisher) {
  const auto& [prefix, topic] = publisher;
  if (const std::string key = wire::group_key_of(key_of(publisher)); !intersect(pattern_, key))
    declarations_.push_back(plain_session(inspector_).subscribe(key, handler_));

  const auto [node, is_new] = nodes_.try_emplace(
      {prefix, topic.domain}, Entity{.domain = topic.domain, .node_name = "_rozen_key_tap"});
  if (is_new) announce(prefix, node->second);

  Entity subscription = node->second;
  subscription.kind = EntityKind::Subscription;
  subscription.name = topic.name;
  subscription.type = topic.type;
  subscription.hash = topic.hash;
  subscription.qos = {.reliability = Reliability::BestEffort};
  subscription.backends = wire::group_backends();
  announce(prefix, subscription);
}

void KeyTap::announce(const std::string& prefix, Entity& entity) {
  endpoint::ContextCore& context = inspector_.link().shared();
  const std::uint32_t domain = entity.domain;
  context.identify(entity);
  entity.domain = domain;
  declarations_.push_back(context.session.declare_token(prefix + format().format_token(entity)));
}

std::vector<wire::DataKey> topics_matching(Inspector& inspector, std::string_view pattern) {
  const std::string& own = inspector.link().shared().session.id();
  std::vector<wire::DataKey> topics;
  for (const std::string& token : tokens_matching(inspector, all_graph_tokens)) {
    const auto topic = read_graph_token(token);
    if (!topic || topic->entity.session == own) continue;
    const EntityKind kind = topic->entity.kind;
    if (kind != EntityKind::Publisher && kind != EntityKind::Subscription) continue;
    const std::string key = key_of(*topic);
    if (auto parsed = format().parse_data_key(key); parsed && covers(pattern, key))
      topics.push_back(std::move(*parsed));
  }
  return topics;
}

}  // namespace rozen::inspect

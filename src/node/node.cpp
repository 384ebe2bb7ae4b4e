#include "rozen/node.hpp"

#include "endpoint/publisher_core.hpp"
#include "endpoint/subscription_core.hpp"
#include "endpoint/timer.hpp"
#include "endpoint/topic_watch.hpp"
#include "node/node_core.hpp"

namespace rozen {
namespace {

using node::NodeCore;

RawPublisher open_publisher(NodeCore& node, std::string_view topic, TopicType type,
                            const Codec* codec, PublisherOptions options) {
  return node.adopt<RawPublisher>(endpoint::PublisherCore::open(
      node.request(topic, std::move(type), codec), std::move(options)));
}

RawSubscription open_subscription(NodeCore& node, std::string_view topic, TopicType type,
                                  const Codec* codec, SampleCallback callback,
                                  SubscriptionOptions options) {
  return node.adopt<RawSubscription>(endpoint::SubscriptionCore::open(
      node.request(topic, std::move(type), codec), std::move(callback), std::move(options)));
}

}  // namespace

RawPublisher Node::publisher(std::string_view topic, TopicType type, PublisherOptions options) {
  return open_publisher(core<NodeCore>(), topic, std::move(type), nullptr, std::move(options));
}

RawPublisher Node::typed_publisher(std::string_view topic, const Codec& codec,
                                   PublisherOptions options) {
  return open_publisher(core<NodeCore>(), topic, codec.type(), &codec, std::move(options));
}

RawSubscription Node::subscribe(std::string_view topic, TopicType type, SampleCallback callback,
                                SubscriptionOptions options) {
  return open_subscription(core<NodeCore>(), topic, std::move(type), nullptr, std::move(callback),
                           std::move(options));
}

RawSubscription Node::typed_subscription(std::string_view topic, const Codec& codec,
                                         SampleCallback callback, SubscriptionOptions options) {
  return open_subscription(core<NodeCore>(), topic, codec.type(), &codec, std::move(callback),
                           std::move(options));
}

Timer Node::timer(Duration period, std::function<void()> callback) {
  auto& node = core<NodeCore>();
  return node.adopt<Timer>(endpoint::start_timer(std::make_shared<endpoint::Task>(node.scheduler),
                                                 period, std::move(callback)));
}

Handle Node::watch(std::string_view topic, std::function<void()> callback) {
  auto& node = core<NodeCore>();
  return node.adopt<Handle>(
      endpoint::start_topic_watch(std::make_shared<endpoint::Task>(node.scheduler),
                                  *node.context->graph, node.resolve(topic), std::move(callback)));
}

std::string Node::full_name() const { return core<NodeCore>().entity.node(); }
std::string Node::resolve(std::string_view topic) const { return core<NodeCore>().resolve(topic); }
Graph Node::graph() const { return Graph(core<NodeCore>().context->graph); }
Time Node::now() const { return std::chrono::system_clock::now(); }

void Node::log(LogLevel level, std::string_view text) const {
  rozen::log(level, text, core<NodeCore>().logger);
}

}  // namespace rozen

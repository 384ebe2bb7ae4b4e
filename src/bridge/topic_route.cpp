#include "bridge/topic_route.hpp"

#include <algorithm>
#include <ranges>

#include "bridge/history_proxy.hpp"
#include "wire/buffer_group.hpp"
#include "wire/qos.hpp"

namespace rozen::bridge {
namespace {

/// Nothing if one keeps all.
std::optional<std::size_t> deepest(const Originals& listeners) {
  std::size_t depth = 1;
  for (const Entity& listener : listeners | std::views::values) {
    if (listener.qos.history == History::KeepAll) return std::nullopt;
    depth = std::max(depth, listener.qos.depth);
  }
  return depth;
}

/// Knows the Zenoh tokens of a key's publishers with history.
class SourceWatch {
 public:
  SourceWatch(const End& end, std::function<void()> on_change) {
    const std::string prefix = transport::Relay::history_prefix(end.key);
    watch_ = end.network->relay.watch_tokens(
        prefix + "**", [state = state_, prefix, on_change = std::move(on_change)](
                           std::string_view token, bool alive) {
          if (!token.starts_with(prefix) || token.contains('*')) return;
          const std::string name(token.substr(prefix.size()));
          std::unique_lock lock(state->mutex);
          alive ? static_cast<void>(state->names.insert(name))
                : static_cast<void>(state->names.erase(name));
          lock.unlock();
          on_change();
        });
  }

  /// The others are those that a bridge stands for.
  HistoryProxy::Sources of(const Originals& publishers) const {
    std::set<std::string_view> sessions;
    for (const Entity& publisher : publishers | std::views::values)
      sessions.insert(publisher.session);
    const std::lock_guard lock(state_->mutex);
    HistoryProxy::Sources found = state_->names;
    std::erase_if(found, [&](std::string_view name) {
      return !sessions.contains(name.substr(0, name.find('/')));
    });
    return found;
  }

 private:
  struct State {
    std::mutex mutex;
    HistoryProxy::Sources names;
  };

  const std::shared_ptr<State> state_ = std::make_shared<State>();
  Declared watch_;
};

/// What exists only while someone listens.
struct Flow {
  Flow(const Course& course, const TopicLimits& limits)
      : queue(std::make_shared<TopicQueue>(course, limits)), history(queue) {}
  Flow(const Flow&) = delete;
  ~Flow() { queue->close(); }

  void subscribe(const std::string& key, bool is_group_key) {
    subscribers.push_back(queue->course().from.network->relay.subscribe(
        key, [target = queue, is_group_key](transport::Incoming&& incoming, const auto& origin) {
          target->push(std::move(incoming), origin, is_group_key);
        }));
  }

  const std::shared_ptr<TopicQueue> queue;
  HistoryProxy history;
  std::vector<Declared> subscribers;
};

class TopicRoute final : public Route {
 public:
  TopicRoute(Course course, Mirrors& mirrors, const TopicLimits& limits,
             std::function<void()> on_change)
      : course_(std::move(course)),
        limits_(limits),
        on_change_(std::move(on_change)),
        publishers_(mirrors, course_.from.network->side, course_.to.model),
        listeners_(mirrors, course_.to.network->side, listener_model()) {}

  void follow(const Originals& publishers, const Originals& listeners) override {
    publishers_.follow(publishers);
    std::map<Gid, TopicQueue::Publisher> known;
    for (const auto& [gid, publisher] : publishers) {
      known[gid] = {publishers_.gid_for(gid), wire::is_latched(publisher.qos)};
      if (known[gid].is_latched && !sources_) sources_.emplace(course_.from, on_change_);
    }
    if (listeners.empty()) {
      listeners_.follow(listeners);
      return flow_.reset();
    }

    if (!flow_) flow_.emplace(course_, limits_);
    flow_->queue->configure(known, deepest(listeners));
    // A live message has a listener ask for the history, and a history must leave no gap after it.
    if (sources_) flow_->history.serve(sources_->of(publishers));
    if (flow_->subscribers.empty()) {
      flow_->subscribe(course_.from.key, false);
      if (joins_buffer_group()) flow_->subscribe(wire::group_key_of(course_.from.key), true);
    }
    flow_->history.announce();
    // Last, since a publisher that has waited for these sends at once.
    listeners_.follow(listeners);
  }

 private:
  bool joins_buffer_group() const {
    return course_.from.network->side == Side::Modern && course_.translation->holds_buffer;
  }

  Entity listener_model() const {
    Entity model = course_.from.model;
    if (joins_buffer_group()) model.backends = wire::group_backends();
    return model;
  }

  const Course course_;
  const TopicLimits limits_;
  const std::function<void()> on_change_;
  MirrorSet publishers_;
  std::optional<SourceWatch> sources_;
  std::optional<Flow> flow_;
  MirrorSet listeners_;
};

}  // namespace

std::unique_ptr<Route> open_topic_route(Course course, Mirrors& mirrors, const TopicLimits& limits,
                                        std::function<void()> on_change) {
  return std::make_unique<TopicRoute>(std::move(course), mirrors, limits, std::move(on_change));
}

}  // namespace rozen::bridge

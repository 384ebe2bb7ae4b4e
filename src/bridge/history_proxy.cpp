#include "bridge/history_proxy.hpp"

namespace rozen::bridge {
namespace {

using transport::HistoryEntry;
using transport::HistoryQuery;
using transport::Relay;

constexpr std::size_t most_open_queries = 1024;
constexpr std::size_t most_waiting_heartbeats = 256;

}  // namespace

class HistoryProxy::Source : public std::enable_shared_from_this<Source> {
 public:
  Source(std::shared_ptr<TopicQueue> queue, const std::string& name)
      : key(Relay::history_prefix(queue->course().from.key) + name),
        mirror_key(Relay::history_prefix(queue->course().to.key) + name),
        queue_(std::move(queue)),
        course_(queue_->course()),
        heartbeats_(course_.to.network->relay.declare_sender(mirror_key)) {}

  /// A heartbeat says that nothing up to its number is still on its way, so it follows the queue.
  void send_heartbeat(std::uint32_t newest) {
    if (waiting_heartbeats_ >= most_waiting_heartbeats) return;
    ++waiting_heartbeats_;
    queue_->then([self = shared_from_this(), newest] {
      --self->waiting_heartbeats_;
      self->heartbeats_->put(Bytes(reinterpret_cast<const std::uint8_t*>(&newest), sizeof newest),
                             {}, {}, self->queue_->link_lane());
    });
  }

  void on_query(std::shared_ptr<HistoryQuery> query) {
    if (open_queries_ >= most_open_queries) return course_.counters->drop(course_.name());
    ++open_queries_;
    course_.from.network->prompt.post([self = shared_from_this(), query = std::move(query)] {
      self->course_.from.network->relay.ask_history(
          self->key, query->parameters(), [self, query](std::vector<HistoryEntry> entries) {
            // A thread each, so that no reader waits for another.
            self->course_.to.network->relay.errands().run(
                [self, query, entries = std::move(entries)] mutable {
                  self->answer(*query, entries);
                });
          });
    });
  }

  const std::string key;
  const std::string mirror_key;

 private:
  void answer(HistoryQuery& query, std::vector<HistoryEntry>& entries) {
    std::vector<HistoryEntry> fit;
    for (HistoryEntry& entry : entries) {
      if (queue_->adapt(entry)) fit.push_back(std::move(entry));
    }
    query.answer(fit);
    --open_queries_;
    // Replies have a lane of their own, so a reader cannot tell from them what will not come live.
    if (!fit.empty() && fit.back().provenance.source) send_heartbeat(fit.back().provenance.number);
  }

  const std::shared_ptr<TopicQueue> queue_;
  const Course& course_;
  const std::unique_ptr<transport::RelaySender> heartbeats_;
  std::atomic<std::size_t> open_queries_{0};
  std::atomic<std::size_t> waiting_heartbeats_{0};
};

HistoryProxy::HistoryProxy(std::shared_ptr<TopicQueue> queue) : queue_(std::move(queue)) {}

void HistoryProxy::serve(const Sources& sources) {
  std::erase_if(served_, [&](const auto& entry) { return !sources.contains(entry.first); });
  const Course& course = queue_->course();
  for (const std::string& name : sources) {
    if (served_.contains(name)) continue;
    const auto source = std::make_shared<Source>(queue_, name);
    const auto on_heartbeat = [source](transport::Incoming&& heartbeat, const auto&) {
      std::uint32_t newest = 0;
      if (heartbeat.payload.size() != sizeof newest) return;
      heartbeat.payload.copy_to(reinterpret_cast<std::uint8_t*>(&newest));
      source->send_heartbeat(newest);
    };
    served_.emplace(
        name,
        Served{source, course.from.network->relay.subscribe(source->key, on_heartbeat),
               course.to.network->relay.serve_history(source->mirror_key, course.to.key,
                                                      std::bind_front(&Source::on_query, source))});
  }
}

void HistoryProxy::announce() {
  for (auto& [name, served] : served_) {
    if (!served.token)
      served.token = queue_->course().to.network->relay.declare_token(served.source->mirror_key);
  }
}

}  // namespace rozen::bridge

#include "bag/recorder.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "graph/twins.hpp"
#include "rozen/registry.hpp"
#include "rozen/rosgraph_msgs/msg/clock.hpp"
#include "support/milestone.hpp"
#include "support/report.hpp"
#include "types/hash.hpp"
#include "wire/buffer_group.hpp"
#include "wire/dds_bridge.hpp"
#include "wire/qos.hpp"

namespace rozen::bag {
namespace {

using namespace std::chrono_literals;

// A crash takes along what waits for either of these, which must stay under a second.
constexpr Duration flush_period = 400ms;
constexpr Duration patience_for_type = 400ms;

std::optional<Time> time_in(const Payload& tick) try {
  const auto now = decode<rosgraph_msgs::msg::Clock>(tick).clock;
  return Time(std::max(std::chrono::seconds(now.sec) + Duration(now.nanosec), Duration::zero()));
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

SubscriptionStatistics Recorder::Stream::statistics() const {
  if (!main) return {};
  const SubscriptionStatistics first = main->statistics();
  const auto second = for_buffers ? for_buffers->statistics() : SubscriptionStatistics();
  return {first.received + second.received, first.dropped + second.dropped,
          first.lost + second.lost};
}

Recorder::Recorder(Context& context, BagWriter& writer, RecorderOptions options)
    : context_(context),
      writer_(writer),
      options_(std::move(options)),
      selection_(options_.choice),
      node_(context.node(formatted("_rozen_recorder_{:08x}", std::random_device()()),
                         NodeOptions::bare())) {
  upkeep_ = node_.timer(50ms, [this] { tend(); });
  hint_ = node_.timer(2s, [this] {
    hint_.close();
    if (options_.use_sim_time && !sim_time_) return warn("nothing is recorded until /clock ticks");
    for (const std::string& name : selection_.choice().topics) {
      if (!context_.graph().wait_for_topic(name, 0s)) warn("nothing publishes {} yet", name);
    }
  });
  if (!options_.use_sim_time) {
    start();
    return;
  }
  clock_watch_ = node_.watch("/clock", [this] {
    const TypePtr& layout = type_of<rosgraph_msgs::msg::Clock>();
    for (const Entity& other : context_.graph().endpoints("/clock")) {
      if (other.kind != EntityKind::Publisher || clocks_.contains(other.hash) ||
          (other.hash != layout->hash && other.hash != no_type_hash &&
           other.hash != unknown_type_hash) ||
          other.type != layout->name)
        continue;
      const auto tick = [this](const Sample& sample) {
        const auto now = time_in(sample.payload);
        if (now && !std::exchange(sim_time_, now)) start();
      };
      clocks_[other.hash] = node_.subscribe("/clock", {other.type, other.hash, layout}, tick,
                                            {.qos = Qos::clock(), .warn_of_mismatches = false});
    }
  });
}

// Closing the node first ends the questions that `streams_` would wait for.
Recorder::~Recorder() { node_.close(); }

void Recorder::start() {
  for (const TopicInfo& topic : context_.graph().topics()) {
    for (const Entity& endpoint : context_.graph().endpoints(topic.name)) follow(endpoint);
  }
  has_started_ = true;
  if (!options_.discovers) return;
  watch_ = node_.watch_graph([this](const Entity& endpoint, bool present) {
    if (present) follow(endpoint);
  });
}

// What a DDS bridge has no hash for is taken on trust, and must not be recorded a second time
// beside a publisher that has one.
std::string Recorder::hash_of(const Entity& endpoint) const {
  if (endpoint.hash != unknown_type_hash) return endpoint.hash;
  const TypePtr layout = context_.registry().find(endpoint.type, endpoint.hash);
  if (!layout) return endpoint.hash;
  return context_.distro() == Distro::Humble ? std::string(no_type_hash) : layout->hash;
}

void Recorder::follow(const Entity& endpoint) try {
  const bool leads = endpoint.kind == EntityKind::Publisher ||
                     (endpoint.kind == EntityKind::Subscription && options_.unpublished);
  if (!leads || !selection_.has(endpoint.name, endpoint.type)) return;
  if (graph::is_twin(endpoint)) {
    const std::vector<Entity> others = context_.graph().endpoints(endpoint.name);
    if (std::ranges::any_of(others, std::bind_front(graph::is_twin_of, std::cref(endpoint)))) {
      if (endpoint.kind == EntityKind::Publisher) twins_[endpoint.name].insert(endpoint.gid);
      return;
    }
  }
  const std::string hash = hash_of(endpoint);
  const auto [entry, is_new] = streams_.try_emplace({endpoint.name, endpoint.type, hash});
  Stream& stream = entry->second;
  std::vector<Entity> publishers{endpoint};
  if (is_new) publishers = context_.graph().endpoints(endpoint.name);
  std::erase_if(publishers, [&](const Entity& other) {
    return other.kind != EntityKind::Publisher || other.type != endpoint.type ||
           hash_of(other) != hash;
  });
  if (std::ranges::any_of(publishers, wire::is_behind_dds_bridge)) {
    stream.is_bridged = true;
    bridged_.insert(endpoint.name);
  }
  if (is_new) open(stream, endpoint, publishers);
  if (!stream.main || !wire::is_latched(stream.main->entity().qos)) return;
  for (const Entity& publisher : publishers) {
    if (!wire::is_buffer_aware(publisher)) continue;
    stream.buffer_publishers.insert(publisher.gid);
    if (!stream.for_buffers) stream.for_buffers = subscribe(stream, false, true);
  }
} catch (const Error& error) {
  if (error.code() == ErrorCode::Closed || error.code() == ErrorCode::Transport) throw;
  warn("{} is not recorded: {}", endpoint.name, error.what());
}

void Recorder::open(Stream& stream, const Entity& endpoint, const std::vector<Entity>& publishers) {
  BagTopic& topic = stream.topic;
  topic = {.name = endpoint.name,
           .type = endpoint.type,
           .hash = hash_of(endpoint),
           .layout = context_.registry().find(endpoint.type, endpoint.hash)};
  stream.tally = {topic.name, topic.type};
  for (const Entity& publisher : publishers) {
    topic.offered.push_back(publisher.qos);
    if (has_started_) stream.newcomers.insert(publisher.gid);
  }
  stream.main = subscribe(stream, std::ranges::any_of(topic.offered, wire::is_latched), false);
  if (!topic.layout) {
    stream.patience = deadline_after(patience_for_type);
    stream.description =
        std::async(std::launch::async, [this, endpoint] { return node_.type_of(endpoint).layout; });
  }
  settle(stream, false);
  if (options_.on_topic) options_.on_topic(topic.name, topic.type);
}

RawSubscription Recorder::subscribe(Stream& stream, bool is_latched, bool for_buffers) {
  const BagTopic& topic = stream.topic;
  // Only bytes bound the queue. To ask for no more than any publisher offers upsets none of them.
  Qos qos{.depth = 0x7FFFFFFF, .reliability = Reliability::BestEffort};
  if (is_latched) qos = Qos::latched(std::size_t{1} << 20);
  if (!std::ranges::all_of(topic.offered, wire::is_reliable))
    qos.reliability = Reliability::BestEffort;
  const auto hear = [this, &stream, for_buffers](const Sample& sample) {
    ++stream.taken;
    if (stream.buffer_publishers.contains(sample.info.publisher) == for_buffers)
      take(stream, sample);
  };
  return node_.subscribe(topic.name, {topic.type, topic.hash, topic.layout}, hear,
                         {.qos = for_buffers ? qos : options_.qos.applied_to(topic.name, qos),
                          .warn_of_mismatches = false,
                          .obey_lifespan = false,
                          .queue_bytes = options_.queue_bytes});
}

bool Recorder::is_repeat(const Stream& stream, const Gid& publisher) const {
  const auto twins = twins_.find(stream.topic.name);
  return twins != twins_.end() &&
         (twins->second.contains(publisher) || graph::is_stand_in(publisher));
}

void Recorder::take(Stream& stream, const Sample& sample) {
  if (is_repeat(stream, sample.info.publisher)) return;
  // A bridge's messages have no sender, and reach every subscription to the topic.
  if (sample.info.sequence == 0 && !stream.is_bridged && bridged_.contains(stream.topic.name))
    return;
  if (!stream.newcomers.empty() && stream.newcomers.erase(sample.info.publisher) != 0)
    stream.tally.missed += static_cast<std::uint64_t>(std::max(sample.info.sequence, 1L) - 1);
  if (stream.id) return write(stream, sample);
  stream.early.push_back(sample);
  stream.early_bytes += sample.size;
  settle(stream, false);
}

void Recorder::write(Stream& stream, const Sample& sample) {
  const MessageInfo& info = sample.info;
  const Time time = sim_time_.value_or(info.receive_time);
  std::uint64_t publisher = 0;
  std::memcpy(&publisher, info.publisher.data(), sizeof(publisher));
  writer_.write(*stream.id, time, sample.payload,
                sim_time_ || info.sequence == 0 ? time : info.source_time, publisher);
  ++stream.tally.recorded;
}

/// Adds the topic to the recording, with its definition if that has come or else without for now.
void Recorder::settle(Stream& stream, bool is_last_chance) {
  std::future<TypePtr>& description = stream.description;
  if (description.valid() &&
      (is_last_chance || description.wait_for(0s) == std::future_status::ready)) {
    try {
      stream.topic.layout = description.get();
      stream.id.reset();
    } catch (const Error& error) {
      warn("{} is recorded without its definition: {}", stream.topic.name, error.what());
    }
  }
  const bool waits = description.valid() && SteadyClock::now() < stream.patience &&
                     stream.early_bytes < options_.queue_bytes;
  if (stream.id || waits) return;
  stream.id = writer_.add_topic(stream.topic);
  for (const Sample& sample : std::exchange(stream.early, {})) write(stream, sample);
}

void Recorder::tend() {
  for (auto& [key, stream] : streams_) {
    if (stream.description.valid()) settle(stream, false);
  }
  if (SteadyClock::now() - flushed_ < flush_period) return;
  flushed_ = SteadyClock::now();
  writer_.flush();
  for (auto& [key, stream] : streams_) {
    const SubscriptionStatistics counts = stream.statistics();
    const std::uint64_t gone = counts.lost + counts.dropped;
    if (!passed_milestone(std::exchange(stream.reported, gone), gone)) continue;
    warn("{} has gaps: {} lost on the network and {} dropped while the disk was behind, so far",
         stream.topic.name, counts.lost, counts.dropped);
  }
}

std::vector<TopicTally> Recorder::finish() {
  watch_.close();
  hint_.close();
  // What the router has sent before its answer is then here.
  if (context_.connected()) context_.wait_for_graph(1s);
  std::vector<std::pair<Stream*, std::uint64_t>> arrived;
  for (auto& [key, stream] : streams_) {
    if (stream.main) arrived.emplace_back(&stream, stream.statistics().received);
  }
  for (const auto& [stream, count] : arrived) {
    while (stream->taken + stream->statistics().dropped < count) context_.executor().spin_some();
  }
  upkeep_.close();

  std::vector<TopicTally> tallies;
  for (const auto& [stream, count] : arrived) {
    const SubscriptionStatistics counts = stream->statistics();
    stream->tally.lost = counts.lost;
    stream->tally.dropped = counts.dropped;
    stream->main.reset();
    stream->for_buffers.reset();
    settle(*stream, true);
    tallies.push_back(stream->tally);
  }
  return tallies;
}

}  // namespace rozen::bag

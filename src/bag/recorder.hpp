#pragma once

#include <deque>
#include <future>
#include <map>
#include <set>

#include "bag/qos_profiles.hpp"
#include "bag/selection.hpp"
#include "rozen/context.hpp"
#include "support/clock.hpp"

namespace rozen::bag {

struct RecorderOptions {
  Choice choice{};
  QosOverrides qos{};
  /// How much of each topic may wait for the disk.
  std::size_t queue_bytes = std::size_t{100} << 20;
  /// Whether to take topics that appear later.
  bool discovers = true;
  /// Also take topics that only have subscriptions so far.
  bool unpublished = false;
  bool use_sim_time = false;
  /// Told of each topic, once it is subscribed to.
  std::function<void(const std::string& topic, const std::string& type)> on_topic{};
};

struct TopicTally {
  std::string name{};
  std::string type{};
  std::uint64_t recorded = 0;
  std::uint64_t lost = 0;     ///< On the network.
  std::uint64_t dropped = 0;  ///< Here, while the disk was behind.
  /// Published on a new topic before the recorder had subscribed.
  std::uint64_t missed = 0;
};

/// Records while the context's executor spins, whatever each publisher's type, distro and QoS. It
/// never holds a publisher up.
class Recorder {
 public:
  Recorder(Context& context, BagWriter& writer, RecorderOptions options);
  Recorder(const Recorder&) = delete;
  ~Recorder();

  /// Writes what has arrived and still waits, and stops. Not during a spin.
  std::vector<TopicTally> finish();

 private:
  /// One type and hash on one topic.
  struct Stream {
    SubscriptionStatistics statistics() const;

    BagTopic topic;
    /// Unset while its node has a moment to describe the type, and messages wait in `early`.
    std::optional<BagWriter::TopicId> id{};
    std::future<TypePtr> description{};
    SteadyTime patience{};
    std::deque<Sample> early{};
    std::size_t early_bytes = 0;

    std::optional<RawSubscription> main{};
    /// Lyrical's buffer messages do not reach a latched subscription, so they get a second.
    std::optional<RawSubscription> for_buffers{};
    std::set<Gid> buffer_publishers{};
    /// Those that started during the recording, and have not been heard yet.
    std::set<Gid> newcomers{};
    bool is_bridged = false;
    std::uint64_t taken = 0;
    std::uint64_t reported = 0;
    TopicTally tally{};
  };

  void start();
  std::string hash_of(const Entity& endpoint) const;
  bool is_repeat(const Stream& stream, const Gid& publisher) const;
  void follow(const Entity& endpoint);
  void open(Stream& stream, const Entity& endpoint, const std::vector<Entity>& publishers);
  RawSubscription subscribe(Stream& stream, bool is_latched, bool for_buffers);
  void take(Stream& stream, const Sample& sample);
  void write(Stream& stream, const Sample& sample);
  void settle(Stream& stream, bool is_last_chance);
  void tend();

  Context& context_;
  BagWriter& writer_;
  const RecorderOptions options_;
  const Selection selection_;
  Node node_;
  std::map<std::tuple<std::string, std::string, std::string>, Stream> streams_;
  /// The topics that have a publisher behind a DDS bridge.
  std::set<std::string> bridged_;
  /// By topic, the publishers by which `rozen bridge` repeats what is recorded from its original.
  std::map<std::string, std::set<Gid>> twins_;
  bool has_started_ = false;
  std::optional<Time> sim_time_;
  std::map<std::string, RawSubscription> clocks_;  // By hash.
  SteadyTime flushed_ = SteadyClock::now();
  Handle clock_watch_;
  Handle watch_;
  Timer upkeep_;
  Timer hint_;
};

}  // namespace rozen::bag

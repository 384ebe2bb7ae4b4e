#include "rozen/synchronizer.hpp"

#include <algorithm>
#include <mutex>

#include "node/timeline.hpp"
#include "support/report.hpp"

namespace rozen {
namespace {

using node::Timeline;

class SynchronizerCore final : public endpoint::Closable,
                               public std::enable_shared_from_this<SynchronizerCore> {
 public:
  SynchronizerCore(std::vector<Input> inputs, RawSynchronizer::Callback callback,
                   const SynchronizerOptions& options)
      : callback_(std::move(callback)), options_(options) {
    if (inputs.size() < 2 || options.tolerance < Duration::zero()) {
      fail(ErrorCode::InvalidArgument,
           "a synchroniser needs two inputs or more, and a tolerance from 0 up");
    }
    for (Input& input : inputs) {
      input.require_stamp();
      channels_.push_back({std::move(input), Timeline(options.capacity)});
    }
  }

  /// The subscriptions own this core until they close.
  void subscribe(Node& node) {
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      channels_[index].subscription = channels_[index].input.subscribe(
          node,
          [self = shared_from_this(), index](const Sample& sample) {
            self->on_sample(index, sample);
          },
          {.qos = options_.qos, .buffer_group = options_.buffer_group});
    }
  }

  void close() noexcept override {
    for (Channel& channel : channels_) channel.subscription.close();
  }

  std::vector<InputStatus> inputs() const {
    const std::lock_guard lock(mutex_);
    std::vector<InputStatus> statuses;
    statuses.reserve(channels_.size());
    for (const Channel& channel : channels_) {
      statuses.push_back({channel.subscription.entity().name, channel.stamp, channel.receive_time,
                          channel.waiting.given_up(), channel.subscription.statistics()});
    }
    return statuses;
  }

 private:
  struct Channel {
    Input input;
    Timeline waiting;
    std::optional<Time> stamp{};
    std::optional<Time> receive_time{};
    RawSubscription subscription{};
  };
  using Set = std::vector<Timeline::Position>;

  void on_sample(std::size_t index, const Sample& sample) {
    std::unique_lock lock(mutex_);
    Channel& channel = channels_[index];
    const auto stamp = channel.input.stamp_of(sample);
    if (!stamp) return;
    channel.stamp = stamp;
    channel.receive_time = sample.info.receive_time;
    channel.waiting.add(*stamp, sample);

    const Set set = tightest_set_around(*stamp);
    if (set.empty()) return;
    std::vector<Sample> samples;
    samples.reserve(set.size());
    for (std::size_t i = 0; i < set.size(); ++i)
      samples.push_back(channels_[i].waiting.take(set[i]));
    lock.unlock();
    callback_(samples);
  }

  /// No set fitted before the newest message came, so any that fits now has it, and starts within
  /// the tolerance before it. Empty if none fits.
  Set tightest_set_around(Time stamp) const {
    Set best;
    Duration widest_allowed = options_.tolerance;
    for (const Channel& channel : channels_) {
      const auto& entries = channel.waiting.entries();
      for (auto start = entries.upper_bound(stamp); start != entries.begin();) {
        const Time from = (--start)->first;
        if (stamp - from > widest_allowed) break;
        Set set;
        if (const auto width = first_set_from(from, set); width && *width <= widest_allowed) {
          best = std::move(set);
          widest_allowed = *width;
        }
      }
    }
    return best;
  }

  /// Fills `set` with each input's first message from `from` on, and returns how far it reaches.
  std::optional<Duration> first_set_from(Time from, Set& set) const {
    Duration width{};
    for (const Channel& channel : channels_) {
      const auto first = channel.waiting.entries().lower_bound(from);
      if (first == channel.waiting.entries().end()) return std::nullopt;
      width = std::max(width, first->first - from);
      set.push_back(first);
    }
    return width;
  }

  const RawSynchronizer::Callback callback_;
  const SynchronizerOptions options_;
  mutable std::mutex mutex_;
  std::vector<Channel> channels_;
};

}  // namespace

RawSynchronizer::RawSynchronizer(Node& node, std::vector<Input> inputs, Callback callback,
                                 const SynchronizerOptions& options)
    : Handle(std::make_shared<SynchronizerCore>(std::move(inputs), std::move(callback), options)) {
  core<SynchronizerCore>().subscribe(node);
}

std::vector<InputStatus> RawSynchronizer::inputs() const {
  return core<SynchronizerCore>().inputs();
}

std::vector<std::string> RawSynchronizer::stale_inputs(Duration max_age) const {
  const std::vector<InputStatus> statuses = inputs();
  const std::optional<Time> newest = std::ranges::max(statuses, {}, &InputStatus::stamp).stamp;
  const Time now = std::chrono::system_clock::now();
  std::vector<std::string> stale;
  for (const InputStatus& input : statuses) {
    if (!input.stamp || now - *input.receive_time > max_age || *newest - *input.stamp > max_age) {
      stale.push_back(input.topic);
    }
  }
  return stale;
}

}  // namespace rozen

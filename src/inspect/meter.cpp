#include "inspect/meter.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "node/stamp.hpp"
#include "support/clock.hpp"

namespace rozen::inspect {
namespace {

std::optional<Spread> spread_of(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  const auto count = static_cast<double>(values.size());
  const auto [min, max] = std::ranges::minmax(values);
  Spread spread{.min = min, .max = max};
  for (const double value : values) spread.mean += value;
  spread.mean /= count;
  for (const double value : values)
    spread.deviation += (value - spread.mean) * (value - spread.mean);
  spread.deviation = std::sqrt(spread.deviation / count);
  return spread;
}

std::optional<Time> stamp_of(const Sample& sample, const TextCodec* codec) try {
  if (codec == nullptr || !node::starts_with_stamp(codec->type().get())) return std::nullopt;
  return node::leading_stamp(sample);
} catch (const Error&) {
  // A damaged message still counts.
  return std::nullopt;
}

}  // namespace

Meter::Meter(Inspector& inspector, std::string_view topic, const MeterOptions& options)
    : options_(options),
      tap_(inspector, topic,
           {.history = false,
            .needs_layout = options.needs_stamp,
            .qos = options.qos,
            .warn_of_losses = false},
           std::bind_front(&Meter::record, this)) {
  if (!options.use_sim_time) return;
  clock_.emplace(inspector, "/clock", TapOptions{.type = "rosgraph_msgs/msg/Clock"},
                 [this](const Sample& sample, const TextCodec*) {
                   set_sim_time(node::leading_stamp(sample));
                 });
}

void Meter::set_sim_time(Time now) {
  if (now >= std::exchange(sim_time_, now)) return;
  entries_.clear();
  marks_.clear();
  has_slid_ = true;
}

void Meter::record(const Sample& sample, const TextCodec* codec) {
  if (clock_ && sim_time_ == Time()) return;
  const MessageInfo& info = sample.info;
  // Asking takes the lock that Zenoh's thread needs for each message.
  if (info.receive_time - counted_ > std::chrono::microseconds(200)) {
    counted_ = info.receive_time;
    counts_ = tap_.statistics();
  }
  const Time now = clock_ ? sim_time_ : info.receive_time;
  if (entries_.size() == std::max<std::size_t>(options_.window, 2)) {
    const Entry& oldest = entries_.front();
    if (marks_.empty() || oldest.received - marks_.back().received > options_.least_span / 16)
      marks_.push_back(oldest);
    while (marks_.size() > 1 && now - marks_[1].received >= options_.least_span) marks_.pop_front();
    entries_.pop_front();
    has_slid_ = true;
  }
  entries_.push_back({now, clock_ ? Time() : info.source_time, info.publisher,
                      stamp_of(sample, codec), sample.size, ++recorded_ + counts_.dropped,
                      counts_.lost});
}

Measurement Meter::measure() const {
  Measurement result{.count = entries_.size()};
  std::vector<double> periods, sizes, latencies, ages;
  const Entry* previous = nullptr;
  for (const Entry& entry : entries_) {
    if (previous != nullptr) periods.push_back(to_seconds(entry.received - previous->received));
    previous = &entry;
    sizes.push_back(static_cast<double>(entry.size));
    if (entry.stamp) ages.push_back(to_seconds(entry.received - *entry.stamp));
    if (entry.sent != Time()) latencies.push_back(to_seconds(entry.received - entry.sent));
  }
  result.period = spread_of(periods);
  result.size = spread_of(sizes);
  result.latency = spread_of(latencies);
  result.stamp_age = spread_of(ages);
  if (!periods.empty()) add_rates(result);
  if (result.received_rate && result.size)
    result.bytes_per_second = *result.received_rate * result.size->mean;
  return result;
}

void Meter::add_rates(Measurement& result) const {
  const Entry& last = entries_.back();
  const bool is_short =
      last.received - entries_.front().received < options_.least_span && !marks_.empty();
  const Entry& first = is_short ? marks_.front() : entries_.front();
  result.lost = tap_.statistics().lost - (has_slid_ ? first.lost : 0);
  const auto arrived = static_cast<double>(last.arrived - first.arrived);
  if (last.received > first.received)
    result.received_rate = arrived / to_seconds(last.received - first.received);

  // Each publisher has a clock of its own, which its least latency brings onto ours.
  struct Sender {
    Duration offset = Duration::max();
    Time first = Time::max();
    Time last = Time::min();
  };
  std::map<Gid, Sender> senders;
  const auto note = [&](const Entry& entry) {
    if (entry.sent == Time()) return;
    Sender& sender = senders[entry.publisher];
    sender = {std::min(sender.offset, entry.received - entry.sent),
              std::min(sender.first, entry.sent), std::max(sender.last, entry.sent)};
  };
  note(first);
  std::ranges::for_each(entries_, note);
  Sender all;
  for (const auto& [gid, sender] : senders) {
    all.first = std::min(all.first, sender.first + sender.offset);
    all.last = std::max(all.last, sender.last + sender.offset);
  }
  if (all.last > all.first)
    result.sent_rate =
        (arrived + static_cast<double>(result.lost)) / to_seconds(all.last - all.first);
}

}  // namespace rozen::inspect

#include "inspect/meter.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace

Meter::Meter(Inspector& inspector, std::string_view topic, const MeterOptions& options)
    : window_(std::max<std::size_t>(options.window, 2)),
      tap_(inspector, topic, {.history = false, .needs_layout = options.needs_stamp},
           std::bind_front(&Meter::record, this)) {}

void Meter::record(const Sample& sample, const TextCodec* codec) {
  const MessageInfo& info = sample.info;
  // Asking takes the lock that Zenoh's thread needs for each message.
  if (info.receive_time - counted_ > std::chrono::microseconds(200)) {
    counted_ = info.receive_time;
    counts_ = tap_.statistics();
  }
  const bool has_stamp = codec != nullptr && node::starts_with_stamp(codec->type().get());
  const auto stamp = has_stamp ? std::optional(node::leading_stamp(sample)) : std::nullopt;
  if (entries_.size() == window_) {
    entries_.pop_front();
    has_slid_ = true;
  }
  entries_.push_back(
      {info.receive_time, info.source_time, stamp, sample.size, counts_.dropped, counts_.lost});
}

Measurement Meter::measure() const {
  Measurement result{.count = entries_.size()};
  std::vector<double> periods, sizes, latencies, ages;
  Time first_sent = Time::max();
  Time last_sent = Time::min();
  const Entry* previous = nullptr;
  for (const Entry& entry : entries_) {
    if (previous != nullptr) periods.push_back(to_seconds(entry.received - previous->received));
    previous = &entry;
    sizes.push_back(static_cast<double>(entry.size));
    if (entry.stamp) ages.push_back(to_seconds(entry.received - *entry.stamp));
    if (entry.sent == Time()) continue;
    latencies.push_back(to_seconds(entry.received - entry.sent));
    first_sent = std::min(first_sent, entry.sent);
    last_sent = std::max(last_sent, entry.sent);
  }
  result.period = spread_of(periods);
  result.size = spread_of(sizes);
  result.latency = spread_of(latencies);
  result.stamp_age = spread_of(ages);
  if (periods.empty()) return result;

  const Entry& first = entries_.front();
  const Entry& last = entries_.back();
  // The counts in an entry may be ahead of it, by what was waiting in the queue.
  const SubscriptionStatistics now = tap_.statistics();
  result.lost = now.lost - (has_slid_ ? first.lost : 0);
  const auto arrived =
      static_cast<double>(periods.size() + now.dropped - (has_slid_ ? first.skipped : 0));
  if (last.received > first.received) {
    result.received_rate = arrived / to_seconds(last.received - first.received);
    result.bytes_per_second = *result.received_rate * result.size->mean;
  }
  if (last_sent > first_sent)
    result.sent_rate =
        (arrived + static_cast<double>(result.lost)) / to_seconds(last_sent - first_sent);
  return result;
}

}  // namespace rozen::inspect

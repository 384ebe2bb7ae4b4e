#pragma once

#include <deque>
#include <optional>

#include "inspect/tap.hpp"

namespace rozen::inspect {

struct Spread {
  double mean = 0;
  double min = 0;
  double max = 0;
  double deviation = 0;
};

/// Of the messages in a meter's window. Times are in seconds. What needs two messages, or a stamp,
/// is empty without them.
struct Measurement {
  std::size_t count = 0;
  /// By when they arrived here, and by when they were sent. The second includes those that were
  /// lost.
  std::optional<double> received_rate{};
  std::optional<double> sent_rate{};
  std::optional<double> bytes_per_second{};
  std::uint64_t lost = 0;
  std::optional<Spread> period{};
  std::optional<Spread> size{};
  /// From the sending, and from the message's own stamp. Both include any offset between the
  /// clocks.
  std::optional<Spread> latency{};
  std::optional<Spread> stamp_age{};
};

struct MeterOptions {
  /// How many of the newest messages count.
  std::size_t window = 10000;
  /// Whether to ask the publisher for a layout that is not at hand, to find the stamp in.
  bool needs_stamp = false;
  /// Rates and losses cover at least this long, as a fast topic fills the window in a moment.
  Duration least_span = std::chrono::seconds(1);
  /// Time the arrivals by `/clock`. Nothing is then known by the time of sending.
  bool use_sim_time = false;
  QosChoice qos{};
};

/// Measures a topic while the inspector spins. It decodes nothing but a leading stamp.
class Meter {
 public:
  Meter(Inspector& inspector, std::string_view topic, const MeterOptions& options = {});

  Measurement measure() const;
  const Tap& tap() const { return tap_; }

 private:
  struct Entry {
    Time received;
    Time sent;
    Gid publisher;
    std::optional<Time> stamp;
    std::size_t size;
    // So far.
    std::uint64_t arrived;
    std::uint64_t lost;
  };

  void record(const Sample& sample, const TextCodec* codec);
  void set_sim_time(Time now);
  void add_rates(Measurement& result) const;

  const MeterOptions options_;
  std::deque<Entry> entries_;
  /// A few of those that have left the window, back to `least_span` ago.
  std::deque<Entry> marks_;
  bool has_slid_ = false;
  std::uint64_t recorded_ = 0;
  SubscriptionStatistics counts_;
  Time counted_{};
  Time sim_time_{};
  std::optional<Tap> clock_;
  Tap tap_;
};

}  // namespace rozen::inspect

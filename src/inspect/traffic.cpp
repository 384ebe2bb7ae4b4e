#include "inspect/traffic.hpp"

#include <optional>

#include "inspect/tap.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::inspect {

/// The rate is taken from arrival to arrival: a count for each interval would waver between 9 and
/// 11 at 10 Hz, and between 0 and 1 on a slow topic.
class Traffic::Gauge {
 public:
  Gauge(Traffic& traffic, std::string topic) : traffic_(traffic), topic_(std::move(topic)) {}

  void listen(bool is_favourite) {
    is_favourite_ = is_favourite;
    if (run_ || is_refused_ || (!is_favourite && SteadyClock::now() < rests_until_)) return;
    try {
      run_ = std::make_unique<Run>(*this);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Closed) throw;
      is_refused_ = true;
      warn("cannot listen to {}: {}", topic_, error.what());
    }
  }

  void stop() { run_.reset(); }

  void rest_if_heavy() {
    if (!run_ || !is_heavy()) return;
    settle(*run_);
    reading_.is_sampled = true;
    rests_until_ = deadline_after(traffic_.options_.rest);
    stop();
  }

  /// Nothing until it has listened for long enough to tell.
  std::optional<Reading> read() {
    if (run_ && SteadyClock::now() - run_->start >= traffic_.options_.interval / 2) {
      settle(*run_);
      reading_.is_sampled = false;
    } else if (!reading_.is_sampled) {
      return std::nullopt;
    }
    return reading_;
  }

 private:
  /// One spell of listening.
  struct Run {
    explicit Run(Gauge& gauge)
        : tap(gauge.traffic_.inspector_, gauge.topic_, {.history = false, .needs_layout = false},
              [this, &gauge](const Sample& sample, const TextCodec*) {
                if (count++ == 0) first = sample.info.receive_time;
                last = sample.info.receive_time;
                bytes += static_cast<double>(sample.size);
                gauge.traffic_.has_heavy_topic_ |= gauge.is_heavy();
              }) {}

    // Of this interval.
    SteadyTime start = SteadyClock::now();
    std::uint64_t count = 0;
    double bytes = 0;
    Time first{};
    Time last{};
    // Of earlier ones.
    std::optional<Time> previous{};
    std::optional<double> period{};
    double silence = 0;
    SubscriptionStatistics counted{};
    Tap tap;
  };

  bool is_heavy() const {
    const TrafficOptions& options = traffic_.options_;
    const double allowed = options.most_bytes_per_second * to_seconds(options.interval);
    // It takes a few messages to tell a rate.
    return !is_favourite_ && allowed != 0 && run_->bytes > allowed &&
           run_->count >= (run_->previous ? 1 : 3);
  }

  void settle(Run& run) {
    const SteadyTime now = SteadyClock::now();
    const double elapsed = to_seconds(now - std::exchange(run.start, now));
    const SubscriptionStatistics total = run.tap.statistics();
    const SubscriptionStatistics before = std::exchange(run.counted, total);
    // The counts start again when a tap changes its subscription.
    const auto growth = [](std::uint64_t from, std::uint64_t to) {
      return to - std::min(from, to);
    };
    reading_.lost += growth(before.lost, total.lost);
    if (run.count == 0) return note_silence(run, elapsed);

    const auto arrived = static_cast<double>(run.count + growth(before.dropped, total.dropped));
    const double span = to_seconds(run.last - run.previous.value_or(run.first));
    // A first burst says nothing of the period.
    if (span > (run.previous ? 0 : elapsed / 4))
      run.period = span / (run.previous ? arrived : arrived - 1);
    reading_.rate = run.period ? 1 / *run.period : arrived / elapsed;
    reading_.bytes_per_second = reading_.rate * run.bytes / static_cast<double>(run.count);
    run.previous = run.last;
    run.count = 0;
    run.bytes = run.silence = 0;
  }

  void note_silence(Run& run, double elapsed) {
    run.silence += elapsed;
    if (run.period && run.silence < 2 * *run.period) return;
    reading_.rate = reading_.bytes_per_second = 0;
    // A pause is no period.
    if (run.period) run.previous.reset();
    run.period.reset();
  }

  Traffic& traffic_;
  const std::string topic_;
  bool is_favourite_ = false;
  bool is_refused_ = false;
  SteadyTime rests_until_{};
  Reading reading_;
  std::unique_ptr<Run> run_;
};

Traffic::Traffic(Inspector& inspector, const TrafficOptions& options)
    : inspector_(inspector), options_(options) {}

Traffic::~Traffic() = default;

void Traffic::follow(const std::set<std::string>& topics, const std::string& favourite) {
  for (const auto& [topic, gauge] : gauges_) {
    if (!topics.contains(topic)) gauge->stop();
  }
  // Scrolling away and back must neither forget losses nor end a rest.
  std::erase_if(gauges_, [&](const auto& entry) {
    return !topics.contains(entry.first) &&
           inspector_.others(entry.first, EntityKind::Publisher).empty();
  });
  for (const std::string& topic : topics) {
    auto& gauge = gauges_[topic];
    if (!gauge) gauge = std::make_unique<Gauge>(*this, topic);
    gauge->listen(topic == favourite);
  }
}

void Traffic::listen_for(Duration duration) {
  const SteadyTime end = deadline_after(duration);
  while (!inspector_.is_interrupted() && SteadyClock::now() < end) {
    try {
      inspector_.spin_until([&] { return has_heavy_topic_; }, end - SteadyClock::now());
    } catch (const Error& error) {
      if (error.code() == ErrorCode::Closed) throw;
      log(LogLevel::Warn, error.what());
    }
    if (!std::exchange(has_heavy_topic_, false)) continue;
    for (const auto& [topic, gauge] : gauges_) gauge->rest_if_heavy();
  }
}

std::map<std::string, Reading> Traffic::read() {
  std::map<std::string, Reading> readings;
  for (const auto& [topic, gauge] : gauges_) {
    if (const auto reading = gauge->read()) readings.emplace(topic, *reading);
  }
  return readings;
}

}  // namespace rozen::inspect

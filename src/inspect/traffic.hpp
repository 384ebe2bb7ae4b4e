#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "inspect/inspector.hpp"

namespace rozen::inspect {

struct Reading {
  double rate = 0;
  double bytes_per_second = 0;
  std::uint64_t lost = 0;  ///< While it was listened to.
  /// The topic is too heavy to listen to all the time, and the figures are from the last look.
  bool is_sampled = false;
};

struct TrafficOptions {
  Duration interval = std::chrono::seconds(1);
  /// A topic that brings more bytes a second is dropped, and looked at again after `rest`. With 0,
  /// none is.
  double most_bytes_per_second = 1e6;
  Duration rest = std::chrono::seconds(30);
};

/// Measures a changing set of topics, interval by interval, while the inspector spins. Unlike a
/// `Meter` it keeps nothing of a message, and its figures fall to 0 when a topic stops. It never
/// asks for a type.
class Traffic {
 public:
  Traffic(Inspector& inspector, const TrafficOptions& options);
  ~Traffic();

  /// Listens to these topics and no others. `favourite` is never merely sampled.
  void follow(const std::set<std::string>& topics, const std::string& favourite = {});
  /// Spins, and drops heavy topics as soon as they show. What goes wrong with a topic is logged.
  void listen_for(Duration duration);
  /// Ends an interval.
  std::map<std::string, Reading> read();

 private:
  class Gauge;

  Inspector& inspector_;
  const TrafficOptions options_;
  bool has_heavy_topic_ = false;
  std::map<std::string, std::unique_ptr<Gauge>> gauges_;
};

}  // namespace rozen::inspect

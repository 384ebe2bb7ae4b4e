#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "inspect/inspector.hpp"
#include "inspect/qos_choice.hpp"
#include "rozen/text.hpp"

namespace rozen::inspect {

struct TapOptions {
  /// Other types are then left out, and senders that are not in the graph are heard too.
  std::string type{};
  /// Whether to read what latched publishers have kept.
  bool history = true;
  /// With false, a topic whose layout nobody can tell is still heard.
  bool needs_layout = true;
  QosChoice qos{};
  /// Whether to log messages that were lost or skipped.
  bool warn_of_losses = true;
};

/// Hears a topic whatever its publishers' type, distro and QoS, as they come and go, while the
/// inspector spins. It never holds a publisher up.
///
/// The spin throws `UnknownType` if the topic has publishers and none can be decoded.
class Tap {
 public:
  /// The codec is null only if no layout is needed and none is at hand. It may throw `BadPayload`,
  /// which is counted and logged.
  using Callback = std::function<void(const Sample&, const TextCodec*)>;

  Tap(Inspector& inspector, std::string_view topic, TapOptions options, Callback callback);
  Tap(const Tap&) = delete;

  const std::string& topic() const { return topic_; }
  /// Of all its subscriptions so far.
  SubscriptionStatistics statistics() const;
  /// What it has logged about publishers that it cannot hear or decode.
  const std::set<std::string>& warnings() const { return warned_; }
  /// What it is still waiting for, as a sentence.
  std::string explain_silence() const;

 private:
  using Variant = std::pair<std::string, std::string>;  // Type and hash.

  struct Channel {
    std::optional<TextCodec> codec{};
    RawSubscription subscription{};
    /// What a DDS bridge sends with no hash comes on every channel of its type, but is for one.
    bool passes_over_bridges = false;
  };

  void follow_graph();
  void follow(const std::vector<Entity>& endpoints);
  Variant variant_of(const Entity& endpoint) const;
  Channel& subscribe(const EndpointType& type, const std::vector<Entity>& publishers);
  void on_sample(const Channel& channel, const Sample& sample);
  void warn_once(const std::string& text);

  Inspector& inspector_;
  const std::string topic_;
  TapOptions options_;
  const Callback callback_;
  std::map<Variant, Channel> channels_;
  std::set<Gid> twins_;  // What a bridge sends as one of these is heard from its original too.
  std::set<std::string> warned_;
  std::uint64_t malformed_ = 0;
  std::uint64_t reported_dropped_ = 0;
  Time last_report_{};
  Handle watch_;
};

}  // namespace rozen::inspect

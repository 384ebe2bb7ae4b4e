#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "inspect/inspector.hpp"
#include "rozen/text.hpp"

namespace rozen::inspect {

/// Hears a topic whatever its publishers' type, distro and QoS, as they come and go, while the
/// inspector spins. It never holds a publisher up.
///
/// The spin throws `UnknownType` if the topic has publishers and none can be decoded.
class Tap {
 public:
  /// May throw `BadPayload`, which is counted and logged.
  using Callback = std::function<void(const Sample&, const TextCodec&)>;

  /// With a `type`, other types are left out, and senders that are not in the graph are heard too.
  Tap(Inspector& inspector, std::string_view topic, std::string_view type, Callback callback);
  Tap(const Tap&) = delete;

  const std::string& topic() const { return topic_; }
  /// What it is still waiting for, as a sentence.
  std::string explain_silence();

 private:
  using Variant = std::pair<std::string, std::string>;  // Type and hash.

  void follow_graph();
  void follow(const std::vector<Entity>& endpoints);
  void subscribe(const EndpointType& type, const std::vector<Entity>& publishers);
  void on_sample(const Variant& variant, const Sample& sample, const TextCodec& codec);
  void warn_once(const std::string& text);

  Inspector& inspector_;
  const std::string topic_;
  const std::string type_;
  const Callback callback_;
  std::map<Variant, TextCodec> codecs_;
  std::map<Variant, RawSubscription> subscriptions_;
  std::set<std::string> warned_;
  std::uint64_t malformed_ = 0;
  std::map<Variant, std::uint64_t> dropped_;
  Handle watch_;
};

}  // namespace rozen::inspect

#pragma once

#include <map>
#include <optional>
#include <string>

#include "inspect/inspector.hpp"
#include "rozen/text.hpp"

namespace rozen::inspect {

/// What the user chose. The rest follows the subscriptions that are there at the start.
struct QosChoice {
  std::optional<Reliability> reliability{};
  std::optional<Durability> durability{};
  std::optional<std::size_t> depth{};
};

/// Publishes a value written in YAML or JSON, in the layout and distro of each subscription. It
/// follows them while the inspector spins.
class TextPublisher {
 public:
  /// Throws `UnknownType` or `BadValue` before it announces anything.
  TextPublisher(Inspector& inspector, std::string_view topic, std::string_view type,
                std::string value, const QosChoice& qos);
  TextPublisher(const TextPublisher&) = delete;

  const std::string& topic() const { return topic_; }

  /// Spins until `count` subscriptions would receive a message. False on timeout or stop.
  bool wait_for_subscribers(std::size_t count, Duration timeout);

  /// Encodes the value anew, so that `now` is now. Returns what was sent, as JSON.
  std::string publish();

 private:
  struct Outlet {
    TextCodec codec;
    RawPublisher publisher;
  };

  void follow_graph();

  Inspector& inspector_;
  const std::string topic_;
  const std::string type_;
  const std::string value_;
  Qos qos_;
  std::map<std::string, Outlet> outlets_;  // By hash.
  Handle watch_;
};

}  // namespace rozen::inspect

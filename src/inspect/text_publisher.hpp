#pragma once

#include <map>
#include <optional>
#include <string>

#include "inspect/inspector.hpp"
#include "inspect/qos_choice.hpp"
#include "rozen/text.hpp"

namespace rozen::inspect {

/// Publishes a value written in YAML or JSON, in the layout and distro of each subscription. It
/// follows them while the inspector spins.
class TextPublisher {
 public:
  /// Sees the value in each layout before that is published, and may throw.
  using Check = std::function<void(const TypePtr&, const Payload&)>;

  /// `type` may be empty if the graph knows it. Throws `UnknownType` or `BadValue` before it
  /// announces anything.
  TextPublisher(Inspector& inspector, std::string_view topic, std::string_view type,
                std::string value, const QosChoice& qos, Check check = {});
  TextPublisher(const TextPublisher&) = delete;

  const std::string& topic() const { return topic_; }
  const std::string& type() const { return type_; }
  std::size_t subscriber_count() const;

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
  /// Null if it cannot be had.
  TypePtr layout_of(const Entity& subscription);

  Inspector& inspector_;
  const std::string topic_;
  const std::string type_;
  const std::string value_;
  const Check check_;
  Qos qos_;
  std::map<std::string, TypePtr> layouts_;  // By hash, as asked for so far.
  std::map<std::string, Outlet> outlets_;   // By hash.
  Handle watch_;
};

}  // namespace rozen::inspect

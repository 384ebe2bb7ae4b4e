#pragma once

#include <deque>
#include <map>
#include <set>

#include "rozen/bag.hpp"
#include "rozen/context.hpp"
#include "rozen/convert.hpp"

namespace rozen::bag {

/// Whether most endpoints of topics are those of Humble.
bool is_mostly_humble(const Graph& graph);

/// What a topic is played with: the QoS that suits the subscriptions of all its publishers.
Qos played_qos(const BagTopic& topic);

/// Whether each message adds to the earlier ones, in place of replacing them.
bool is_static_frames(const BagTopic& topic);

/// Publishes one recorded topic, in the form of each distro that subscribes to it.
class Outlet {
 public:
  /// With a `distro`, only in the form of that one. `topic` must outlive it.
  Outlet(Node& node, const BagTopic& topic, std::string name, const Qos& qos,
         std::optional<Distro> distro, bool is_network_humble);

  const BagTopic& topic() const { return topic_; }
  const std::string& name() const { return name_; }

  /// Call it when a subscription has come.
  void serve(const Entity& subscription);
  std::size_t subscriber_count() const;
  /// Waits until the subscriptions that are known would get a message.
  void wait_for_routes() const;
  /// Waits for a keep-all subscription that is behind, unless `gives_up()`.
  void publish(const Payload& payload, const std::function<bool()>& gives_up);

 private:
  struct Form {
    RawPublisher publisher;
    std::optional<Converter> converter;
  };

  TypePtr layout_on(Distro distro) const;
  void open_for(Distro distro);
  void open_matching(const std::string& hash);
  void open(const std::string& hash, const TypePtr& layout);
  void send(Form& form, const Payload& payload, const std::function<bool()>& gives_up);

  Node& node_;
  const BagTopic& topic_;
  const std::string name_;
  const Qos qos_;
  const bool has_fixed_distro_;
  std::map<std::string, Form> forms_;  // By hash.
  std::set<std::string> tried_;
  /// What is latched, for a form that opens later.
  std::deque<Payload> history_;
  std::uint64_t malformed_ = 0;
};

}  // namespace rozen::bag

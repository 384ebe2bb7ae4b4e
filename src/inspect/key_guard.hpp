#pragma once

#include <set>

#include "inspect/key_access.hpp"

// Keeps plain puts and gets away from ROS. rmw_zenoh's keys are known by their shape, so those of
// endpoints that do not exist yet are safe too. zenoh-bridge-ros2dds's are plain names, and known
// by its tokens.

namespace rozen::inspect {

/// What a put or get could reach that it must not.
struct Hazard {
  enum class Kind { Topic, Service, CdrValue, AdminSpace };

  Kind kind;
  /// The start of a sentence.
  std::string reason;
};

/// What can be told with no network. The key expressions are valid.
std::optional<Hazard> hazard_of_put(std::string_view key_expression, std::string_view value);
std::optional<Hazard> hazard_of_get(std::string_view key_expression);

/// The ROS keys that only tokens reveal, as the router knows them now.
class AnnouncedKeys {
 public:
  /// Throws as `tokens_matching` does.
  explicit AnnouncedKeys(Inspector& inspector);

  std::optional<Hazard> hazard_of_put(std::string_view key_expression) const;
  std::optional<Hazard> hazard_of_get(std::string_view key_expression) const;

  /// A bridge declares a service before its token. It takes a get with no payload as a request, but
  /// drops one with an empty payload.
  bool has_bridge() const { return has_bridge_; }

 private:
  struct Route {
    std::string pattern;
    bool is_service;
    auto operator<=>(const Route&) const = default;
  };

  void read_bridge_token(std::string_view token);

  std::set<Route> bridged_;
  /// Domains behind a Zenoh namespace, such as `robot1/0`.
  std::set<std::string> roots_;
  bool has_bridge_ = false;
};

}  // namespace rozen::inspect

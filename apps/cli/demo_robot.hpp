#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "rozen/context.hpp"
#include "rozen/lifecycle.hpp"
#include "rozen/type.hpp"

namespace rozen::cli {

namespace demo {
struct Moment;
}

/// A small simulated robot with one of everything. Only it knows the types of its battery and of
/// its action, so others must ask.
class DemoRobot {
 public:
  static constexpr std::array<std::string_view, 6> topics{"/joint_states", "/pose",    "/scan",
                                                          "/camera/image", "/battery", "/rosout"};

  /// It runs while the context spins.
  explicit DemoRobot(Context& context);
  DemoRobot(const DemoRobot&) = delete;

 private:
  struct Trip {
    RawServerGoal goal;
    double start;
    double distance;
    double speed;
  };

  demo::Moment moment() const;
  template <class Make>
  void publish_every(Duration period, Node& node, std::string_view topic, PublisherOptions options,
                     Make make);
  void add_frames();
  void add_battery();
  void add_drive();
  void move(Duration step);

  Node node_;
  Node camera_;
  Lifecycle camera_lifecycle_;
  const TypePtr drive_type_;
  const std::chrono::steady_clock::time_point start_;

  double driven_ = 0;
  double commanded_speed_ = 0;
  std::chrono::steady_clock::time_point commanded_until_;
  std::optional<Trip> trip_;
  double charge_ = 80;
  bool is_charging_ = false;

  std::vector<Handle> handles_;
};

}  // namespace rozen::cli

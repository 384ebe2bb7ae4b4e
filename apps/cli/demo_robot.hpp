#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "rozen/context.hpp"

namespace rozen::cli {

/// A small simulated robot: it circles in a square room and waves a two-joint arm.
class DemoRobot {
 public:
  static constexpr std::array<std::string_view, 5> topics{"/joint_states", "/pose", "/scan",
                                                          "/camera/image", "/rosout"};

  /// It publishes while the context spins.
  explicit DemoRobot(Context& context);
  DemoRobot(const DemoRobot&) = delete;

 private:
  template <class Make>
  void publish_every(Duration period, std::string_view topic, const Qos& qos, Make make);

  Node node_;
  std::chrono::steady_clock::time_point start_;
  std::vector<Timer> timers_;
};

}  // namespace rozen::cli

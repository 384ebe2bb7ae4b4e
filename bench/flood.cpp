// Publishes 64 B messages on /flood as fast as it can for 0.7 s, once someone subscribes. It prints
// how many a second that was, and stays until it is stopped.

#include <chrono>
#include <cstdio>

#include "rozen/context.hpp"
#include "rozen/std_msgs/msg/header.hpp"

int main() {
  using Clock = std::chrono::steady_clock;
  using rozen::std_msgs::msg::Header;
  rozen::Context context{rozen::Options{}};
  auto node = context.node("flood");
  auto publisher = node.publisher<Header>("flood", {.qos = rozen::Qos::keep_all()});
  const Header message{.frame_id = std::string(47, 'x')};
  if (!publisher.wait_for_subscribers(1, std::chrono::seconds(10))) return 1;

  constexpr int between_clock_reads = 256;
  const auto start = Clock::now();
  std::chrono::duration<double> taken{};
  double count = 0;
  for (; taken.count() < 0.7; count += between_clock_reads) {
    for (int i = 0; i < between_clock_reads; ++i) publisher.publish(message);
    taken = Clock::now() - start;
  }
  std::printf("%f\n", count / taken.count());
  std::fflush(stdout);
  context.spin_until_signal();
}

#pragma once

// The roles of the interop tests. All the values of a message follow from its number, so a listener
// can check them. tests/interop/samples.py and the Rust peer state the same values.

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "stack.hpp"

namespace peers {

template <class T>
T sample(std::int32_t number) {
  T message;
  if constexpr (requires { message.header; }) {
    message.header.stamp.sec = number;
    message.header.stamp.nanosec = 999'999'999;
    message.header.frame_id = "base";
  }
  if constexpr (requires { message.position; }) {
    message.name = {"shoulder", "", "Ellbogengelenk über"};
    message.position = {0.5 * number, -1e-300, 0.1};
    message.effort = {-2.25 * number};
  } else if constexpr (requires { message.encoding; }) {
    message.height = 480;
    message.width = 640;
    message.encoding = "rgb8";
    message.step = 3 * message.width;
    std::vector<std::uint8_t> pixels(std::size_t{message.height} * message.step);
    for (std::size_t at = 0; at < pixels.size(); ++at) pixels[at] = (at + number) % 251;
    message.data = pixels;
  } else {
    message.data = "Hello World: " + std::to_string(number);
  }
  return message;
}

/// Publishes samples 1 to `count`, once it has that many `subscribers`.
template <class T>
void talk(auto& stack, const Arguments& arguments) {
  constexpr std::chrono::milliseconds period(20);
  auto publisher = stack.template publisher<T>(arguments.text("topic"), delivery_of(arguments));
  std::puts("ready");
  stack.wait_for_subscribers(publisher, arguments.integer("subscribers"));
  for (int number = 1; number <= arguments.integer("count"); ++number) {
    const T message = sample<T>(number);
    publisher.publish(message);
    std::this_thread::sleep_for(period);
  }
  std::puts("sent");
  stack.idle();
}

/// Expects exactly the samples `first` to `last`, in order.
template <class T>
void listen(auto& stack, const Arguments& arguments) {
  int next = arguments.integer("first");
  const int last = arguments.integer("last");
  const auto subscription = stack.template subscribe<T>(
      arguments.text("topic"), delivery_of(arguments), [&](const T& message) {
        if (message != sample<T>(next))
          throw std::runtime_error("what arrived is not sample " + std::to_string(next));
        ++next;
      });
  std::puts("ready");
  stack.spin_until([&] { return next > last; });
  if constexpr (requires { subscription.statistics(); })
    std::printf("lost %s\n", std::to_string(subscription.statistics().lost).c_str());
  std::puts("heard");
  stack.idle();
}

}  // namespace peers

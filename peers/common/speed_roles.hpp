#pragma once

// The roles of the benchmarks. Every message carries its number, from 1, and the last one's is
// negative. Whoever measures prints one JSON object.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "stack.hpp"
#include "timing.hpp"

namespace peers {

/// A `std_msgs/Header` is the small message, and a `sensor_msgs/Image` the large one. The request
/// and response of `peer_msgs/Echo` have either size.
template <class T>
struct Probe {
  static constexpr bool is_image = requires(T message) { message.header; };
  static constexpr bool is_echo = requires(T message) { message.number; };

  static T of_size(std::size_t bytes) {
    T message;
    if constexpr (is_image) {
      message.encoding = "mono8";
      message.data = std::vector<std::uint8_t>(bytes, 1);
    } else if constexpr (is_echo) {
      constexpr std::size_t all_but_the_data = 12;
      message.data = std::vector<std::uint8_t>(bytes - all_but_the_data, 1);
    } else {
      constexpr std::size_t all_but_the_text = 17;
      message.frame_id.assign(bytes - all_but_the_text, 'x');
    }
    return message;
  }

  static auto& number(auto& message) {
    if constexpr (is_image) {
      return message.header.stamp.sec;
    } else if constexpr (is_echo) {
      return message.number;
    } else {
      return message.stamp.sec;
    }
  }
};

/// Counts the messages that arrive, and throws at one that is missing or out of order.
struct Tally {
  std::int32_t count = 0;
  bool finished = false;

  void add(std::int32_t number) {
    if (std::abs(number) != ++count)
      throw std::runtime_error("message " + std::to_string(count) + " did not arrive in its turn");
    finished = number < 0;
  }
};

/// Times messages that are sent one at a time, for `seconds` after a warm-up.
class Laps {
 public:
  explicit Laps(double seconds) : seconds_(seconds) {}

  /// Returns the number of the message to send now.
  std::int32_t start() {
    if (tally_.count == warm_up_laps) end_ = seconds_from_now(seconds_);
    start_ = Clock::now();
    const std::int32_t number = tally_.count + 1;
    return start_ > end_ && times_.size() >= fewest_laps ? -number : number;
  }

  void stop(std::int32_t number) {
    const double time = nanoseconds_since(start_);
    tally_.add(number);
    if (tally_.count > warm_up_laps) times_.push_back(time);
  }

  std::int32_t count() const { return tally_.count; }
  bool finished() const { return tally_.finished; }

  void print() const {
    std::printf("{\"p50\": %f, \"p99\": %f}\n", percentile(times_, 50), percentile(times_, 99));
  }

 private:
  static constexpr std::int32_t warm_up_laps = 10;
  static constexpr std::size_t fewest_laps = 10;

  double seconds_;
  Tally tally_;
  Clock::time_point start_;
  Clock::time_point end_;
  std::vector<double> times_;
};

template <class T>
void ping(auto& stack, const Arguments& arguments) {
  T message = Probe<T>::of_size(arguments.integer("bytes"));
  Laps laps(arguments.real("seconds"));
  auto publisher = stack.template publisher<T>("ping", Delivery::Default);
  const auto send = [&] {
    Probe<T>::number(message) = laps.start();
    publisher.publish(message);
  };
  const auto subscription =
      stack.template subscribe<T>("pong", Delivery::Default, [&](const T& echo) {
        laps.stop(Probe<T>::number(echo));
        if (!laps.finished()) send();
      });
  stack.wait_for_subscribers(publisher, 1);
  send();
  stack.spin_until([&] { return laps.finished(); });
  laps.print();
}

template <class T>
void pong(auto& stack) {
  Tally tally;
  auto publisher = stack.template publisher<T>("pong", Delivery::Default);
  // Subscribing last tells `ping` that the way back is open too.
  stack.wait_for_subscribers(publisher, 1);
  const auto subscription =
      stack.template subscribe<T>("ping", Delivery::Default, [&](const T& message) {
        publisher.publish(message);
        tally.add(Probe<T>::number(message));
      });
  stack.spin_until([&] { return tally.finished; });
  stack.idle();
}

template <class T>
void flood(auto& stack, const Arguments& arguments) {
  constexpr std::int32_t between_clock_reads = 256;
  T message = Probe<T>::of_size(arguments.integer("bytes"));
  auto publisher = stack.template publisher<T>("flood", Delivery::KeepAll);
  stack.wait_for_subscribers(publisher, 1);
  const auto end = seconds_from_now(arguments.real("seconds"));
  bool last = false;
  for (std::int32_t number = 1; !last; ++number) {
    last = number % between_clock_reads == 0 && Clock::now() > end;
    Probe<T>::number(message) = last ? -number : number;
    publisher.publish(message);
  }
  stack.idle();
}

template <class T>
void drain(auto& stack) {
  Tally tally;
  Clock::time_point first;
  const auto subscription =
      stack.template subscribe<T>("flood", Delivery::KeepAll, [&](const T& message) {
        if (tally.count == 0) first = Clock::now();
        tally.add(Probe<T>::number(message));
      });
  stack.spin_until([&] { return tally.finished; });
  std::printf("{\"rate\": %f}\n", (tally.count - 1) * 1e9 / nanoseconds_since(first));
}

/// From publishing a moved message to its callback, in one process and on one thread.
template <class T>
void local(auto& stack, const Arguments& arguments) {
  const T original = Probe<T>::of_size(arguments.integer("bytes"));
  Laps laps(arguments.real("seconds"));
  auto publisher = stack.template publisher<T>("local", Delivery::Default);
  const auto subscription = stack.template subscribe<T>(
      "local", Delivery::Default, [&](const T& message) { laps.stop(Probe<T>::number(message)); });
  stack.wait_for_subscribers(publisher, 1);
  while (!laps.finished()) {
    T message = original;
    const std::int32_t before = laps.count();
    Probe<T>::number(message) = laps.start();
    publisher.publish(std::move(message));
    stack.spin_until([&] { return laps.count() != before; });
  }
  laps.print();
}

template <class S>
void call(auto& stack, const Arguments& arguments) {
  using Request = typename S::Request;
  using Response = typename S::Response;
  Request request = Probe<Request>::of_size(arguments.integer("bytes"));
  Laps laps(arguments.real("seconds"));
  auto client = stack.template client<S>("echo");
  Probe<Request>::number(request) = laps.start();
  stack.call_while(client, request, [&](const Response& response) {
    laps.stop(Probe<Response>::number(response));
    Probe<Request>::number(request) = laps.start();
    return !laps.finished();
  });
  laps.print();
}

template <class S>
void answer(auto& stack) {
  const auto server =
      stack.template serve<S>("echo", [](const typename S::Request& request) -> decltype(auto) {
        if constexpr (std::is_same_v<typename S::Request, typename S::Response>) {
          return request;
        } else {
          typename S::Response response;
          response.number = request.number;
          response.data = request.data;
          return response;
        }
      });
  stack.idle();
}

template <class S>
void play_service_speed_role(auto& stack, const Arguments& arguments) {
  if (arguments.text("role") == "call") return call<S>(stack, arguments);
  if (arguments.text("role") == "answer") return answer<S>(stack);
  arguments.refuse("role");
}

template <class T>
void play_speed_role(auto& stack, const Arguments& arguments) {
  const std::string role = arguments.text("role");
  if (role == "ping") return ping<T>(stack, arguments);
  if (role == "pong") return pong<T>(stack);
  if (role == "flood") return flood<T>(stack, arguments);
  if (role == "drain") return drain<T>(stack);
  if (role == "local") return local<T>(stack, arguments);
  arguments.refuse("role");
}

}  // namespace peers

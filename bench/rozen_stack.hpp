#pragma once

// The stack of peers/common on rozen, with default options and callbacks on the context's executor.

#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "rozen/rozen.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "stack.hpp"

namespace peers {

using rozen::sensor_msgs::msg::Image;

inline rozen::Qos qos_of(Delivery delivery) {
  if (delivery == Delivery::KeepAll) return rozen::Qos::keep_all();
  if (delivery == Delivery::Latched) return rozen::Qos::latched(latched_depth);
  return rozen::Qos::keep_last(default_depth);
}

/// Stands for a camera driver that writes into the loan. No side's time includes making the pixels.
struct LoaningPublisher {
  rozen::Publisher<Image::View> inner;

  operator const rozen::RawPublisher&() const { return inner; }

  void publish(Image::View image) {
    const std::uint8_t last_pixel = image.data[image.data.size() - 1];
    image.data = rozen::SharedArray<std::uint8_t>::placeholder(image.data.size());
    rozen::Loan pixels = inner.loan(image);
    pixels.bytes().back() = last_pixel;
    inner.publish(std::move(pixels));
  }
};

class RozenStack {
 public:
  RozenStack(const Arguments& arguments, const rozen::Options& options)
      : context_(options), node_(context_.node("rozen_" + arguments.text("role"))) {
    if (arguments.find("introspect")) introspection_ = rozen::Introspection::Contents;
  }

  template <class T>
  auto publisher(const std::string& topic, Delivery delivery) {
    auto publisher = node_.publisher<T>(topic, {.qos = qos_of(delivery)});
    if constexpr (std::is_same_v<T, Image::View>) {
      return LoaningPublisher{std::move(publisher)};
    } else {
      return publisher;
    }
  }

  template <class T>
  auto subscribe(const std::string& topic, Delivery delivery, auto callback) {
    return node_.subscribe<T>(topic, std::move(callback), {.qos = qos_of(delivery)});
  }

  template <class S>
  rozen::Service serve(const std::string& name, auto handler) {
    return node_.service<S>(name, std::move(handler), {.introspection = introspection_});
  }

  template <class S>
  rozen::Client<S> client(const std::string& name) {
    auto client = node_.client<S>(name, {.introspection = introspection_});
    client.wait_for_service();
    return client;
  }

  static void call_while(auto& client, const auto& request, auto again) {
    while (again(client.call(request))) {
    }
  }

  static void wait_for_subscribers(const rozen::RawPublisher& publisher, std::size_t count) {
    publisher.wait_for_subscribers(count);
  }
  void spin_until(const std::function<bool()>& done) { context_.spin_until(done); }
  void idle() { context_.spin_until_signal(); }
  void warn(const std::string& text) { node_.logger().warn(text); }

  rozen::Distro distro() const { return context_.distro(); }
  rozen::Node& node() { return node_; }

 private:
  rozen::Context context_;
  rozen::Node node_;
  rozen::Introspection introspection_ = rozen::Introspection::Off;
};

}  // namespace peers

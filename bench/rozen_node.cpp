// The roles of peers/common on rozen, with default options and callbacks on the context's executor.
// `variant=shm` turns shared memory on, and `variant=loan` also loans and views the images.

#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "roles.hpp"
#include "rozen/rozen.hpp"
#include "rozen/sensor_msgs/msg/image.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/std_msgs/msg/header.hpp"
#include "rozen/std_msgs/msg/string.hpp"

namespace {

using peers::Delivery;
using rozen::sensor_msgs::msg::Image;

rozen::Qos qos_of(Delivery delivery) {
  if (delivery == Delivery::KeepAll) return rozen::Qos::keep_all();
  if (delivery == Delivery::Latched) return rozen::Qos::latched(peers::latched_depth);
  return rozen::Qos::keep_last(peers::default_depth);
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
  RozenStack(const std::string& name, const rozen::Options& options)
      : context_(options), node_(context_.node(name)) {}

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

  static void wait_for_subscribers(const rozen::RawPublisher& publisher, std::size_t count) {
    publisher.wait_for_subscribers(count);
  }
  void spin_until(const std::function<bool()>& done) { context_.spin_until(done); }
  void idle() { context_.spin_until_signal(); }

 private:
  rozen::Context context_;
  rozen::Node node_;
};

}  // namespace

int main(int argc, char** argv) {
  return peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    const auto variant = arguments.find("variant");
    if (variant && variant != "shm" && variant != "loan") arguments.refuse("variant");
    RozenStack stack("rozen_" + arguments.text("role"), {.shared_memory = variant.has_value()});
    if (variant == "loan") return peers::play_speed_role<Image::View>(stack, arguments);
    peers::play_role<rozen::std_msgs::msg::String, rozen::std_msgs::msg::Header,
                     rozen::sensor_msgs::msg::JointState, Image>(stack, arguments);
  });
}

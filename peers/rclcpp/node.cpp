// The roles of peers/common on rclcpp. `variant=events` takes its fastest executor in place of the
// default one. `variant=shm` changes nothing here: `ZENOH_CONFIG_OVERRIDE` turns shared memory on.

#include <chrono>
#include <functional>
#include <memory>
#include <rclcpp/rclcpp.hpp>
#include <sensor_msgs/msg/image.hpp>
#include <sensor_msgs/msg/joint_state.hpp>
#include <std_msgs/msg/header.hpp>
#include <std_msgs/msg/string.hpp>
#include <string>

#if __has_include(<rclcpp/experimental/executors/events_executor/events_executor.hpp>)
#include <rclcpp/experimental/executors/events_executor/events_executor.hpp>
#define HAS_EVENTS_EXECUTOR
#endif

#include "roles.hpp"

namespace {

using peers::Delivery;

rclcpp::QoS qos_of(Delivery delivery) {
  if (delivery == Delivery::KeepAll) return rclcpp::QoS(rclcpp::KeepAll());
  if (delivery == Delivery::Latched) return rclcpp::QoS(peers::latched_depth).transient_local();
  return {peers::default_depth};
}

std::unique_ptr<rclcpp::Executor> make_executor(const peers::Arguments& arguments) {
  if (arguments.find("variant").value_or("shm") == "shm")
    return std::make_unique<rclcpp::executors::SingleThreadedExecutor>();
#ifdef HAS_EVENTS_EXECUTOR
  if (arguments.find("variant") == "events")
    return std::make_unique<rclcpp::experimental::executors::EventsExecutor>();
#endif
  arguments.refuse("variant");
}

class RclcppStack {
 public:
  template <class T>
  struct Publisher {
    std::shared_ptr<rclcpp::Publisher<T>> inner;
    void publish(const T& message) { inner->publish(message); }
  };

  explicit RclcppStack(const peers::Arguments& arguments)
      : node_(std::make_shared<rclcpp::Node>("rclcpp_" + arguments.text("role"))),
        executor_(make_executor(arguments)) {
    executor_->add_node(node_);
  }

  template <class T>
  Publisher<T> publisher(const std::string& topic, Delivery delivery) {
    return {node_->create_publisher<T>(topic, qos_of(delivery))};
  }

  template <class T>
  auto subscribe(const std::string& topic, Delivery delivery, auto callback) {
    return node_->create_subscription<T>(topic, qos_of(delivery),
                                         [this, callback](const T& message) {
                                           callback(message);
                                           if (done_()) executor_->cancel();
                                         });
  }

  void wait_for_subscribers(const auto& publisher, std::size_t count) {
    wait_for_graph([&] { return publisher.inner->get_subscription_count() >= count; });
  }

  /// `spin()` is faster than a loop of `spin_once()`.
  void spin_until(std::function<bool()> done) {
    done_ = std::move(done);
    executor_->spin();
    throw_if_shut_down();
  }

  void idle() {
    while (rclcpp::ok()) rclcpp::sleep_for(std::chrono::hours(1));
  }

 private:
  static void throw_if_shut_down() {
    if (!rclcpp::ok()) throw std::runtime_error("stopped before the role was played");
  }

  void wait_for_graph(const auto& condition) {
    const auto event = node_->get_graph_event();
    while (!condition()) {
      throw_if_shut_down();
      node_->wait_for_graph_change(event, std::chrono::milliseconds(100));
      event->check_and_clear();
    }
  }

  rclcpp::Node::SharedPtr node_;
  std::unique_ptr<rclcpp::Executor> executor_;
  std::function<bool()> done_;
};

}  // namespace

int main(int argc, char** argv) {
  rclcpp::init(1, argv);
  rcutils_logging_set_default_logger_level(RCUTILS_LOG_SEVERITY_WARN);
  const int status = peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    RclcppStack stack(arguments);
    peers::play_role<std_msgs::msg::String, std_msgs::msg::Header, sensor_msgs::msg::JointState,
                     sensor_msgs::msg::Image>(stack, arguments);
  });
  rclcpp::shutdown();
  return status;
}

#pragma once

// The stack of peers/common on rclcpp. `variant=events` takes its fastest executor in place of the
// default one. `variant=shm` changes nothing here: `ZENOH_CONFIG_OVERRIDE` turns shared memory on.

#include <chrono>
#include <functional>
#include <memory>
#include <rclcpp/rclcpp.hpp>
#include <string>

#if __has_include(<rclcpp/experimental/executors/events_executor/events_executor.hpp>)
#include <rclcpp/experimental/executors/events_executor/events_executor.hpp>
#define HAS_EVENTS_EXECUTOR
#endif

#include "stack.hpp"

namespace peers {

inline rclcpp::QoS qos_of(Delivery delivery) {
  if (delivery == Delivery::KeepAll) return rclcpp::QoS(rclcpp::KeepAll());
  if (delivery == Delivery::Latched) return rclcpp::QoS(latched_depth).transient_local();
  return {default_depth};
}

inline std::unique_ptr<rclcpp::Executor> make_executor(const Arguments& arguments) {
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

  explicit RclcppStack(const Arguments& arguments)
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

  template <class S>
  auto serve(const std::string& name, auto handler) {
    return node_->create_service<S>(name,
                                    [handler](std::shared_ptr<typename S::Request> request,
                                              std::shared_ptr<typename S::Response> response) {
                                      *response = handler(*request);
                                    });
  }

  template <class S>
  auto client(const std::string& name) {
    auto client = node_->create_client<S>(name);
    wait_for_graph([&] { return client->service_is_ready(); });
    return client;
  }

  /// Calling from the reply's callback is faster than `spin_until_future_complete`.
  template <class S>
  void call_while(const std::shared_ptr<rclcpp::Client<S>>& client,
                  const typename S::Request& request, auto again) {
    // rclcpp only reads it, and a copy would count against it.
    const std::shared_ptr<typename S::Request> unowned(std::shared_ptr<void>(),
                                                       const_cast<typename S::Request*>(&request));
    bool finished = false;
    std::function<void()> send = [&] {
      client->async_send_request(unowned, [&](typename rclcpp::Client<S>::SharedFuture response) {
        if (again(*response.get())) return send();
        finished = true;
        executor_->cancel();
      });
    };
    send();
    spin_until([&] { return finished; });
  }

  void wait_for_subscribers(const auto& publisher, std::size_t count) {
    wait_for_graph([&] { return publisher.inner->get_subscription_count() >= count; });
  }

  /// `spin()` is faster than a loop of `spin_once()`.
  void spin_until(std::function<bool()> done) {
    done_ = std::move(done);
    if (!done_()) executor_->spin();
    throw_if_shut_down();
  }

  void idle() {
    done_ = [] { return false; };
    executor_->spin();
  }

  const rclcpp::Node::SharedPtr& node() const { return node_; }
  rclcpp::Executor& executor() const { return *executor_; }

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

/// `run_node`, within rclcpp's start and end.
int run_rclcpp_node(int argc, char** argv, auto program) {
  rclcpp::init(1, argv);
  rcutils_logging_set_default_logger_level(RCUTILS_LOG_SEVERITY_WARN);
  const int status = run_node(argc, argv, program);
  rclcpp::shutdown();
  return status;
}

}  // namespace peers

#pragma once

#include <example_interfaces/action/fibonacci.hpp>
#include <memory>
#include <rclcpp_action/rclcpp_action.hpp>
#include <vector>

#include "rclcpp_stack.hpp"
#include "whole_node_roles.hpp"

namespace peers {

using example_interfaces::action::Fibonacci;

inline void fibonacci_server(RclcppStack& stack) {
  using Goal = std::shared_ptr<rclcpp_action::ServerGoalHandle<Fibonacci>>;
  std::vector<Goal> goals;
  const auto server = rclcpp_action::create_server<Fibonacci>(
      stack.node(), "fibonacci",
      [](const rclcpp_action::GoalUUID&, std::shared_ptr<const Fibonacci::Goal> goal) {
        return goal->order > highest_order ? rclcpp_action::GoalResponse::REJECT
                                           : rclcpp_action::GoalResponse::ACCEPT_AND_EXECUTE;
      },
      [](const Goal&) { return rclcpp_action::CancelResponse::ACCEPT; },
      [&](const Goal& goal) { goals.push_back(goal); });

  const auto advance = [](const Goal& goal) {
    const int order = goal->get_goal()->order;
    const auto result = std::make_shared<Fibonacci::Result>();
    result->sequence = fibonacci(order);
    if (goal->is_canceling()) return goal->canceled(result);
    if (order < 0) return goal->abort(result);
    if (order > 0) return goal->succeed(result);
    const auto feedback = std::make_shared<Fibonacci::Feedback>();
    feedback->sequence = result->sequence;
    goal->publish_feedback(feedback);
  };
  const auto timer = stack.node()->create_wall_timer(std::chrono::milliseconds(20), [&] {
    for (const Goal& goal : goals) {
      if (goal->is_active()) advance(goal);
    }
  });
  say("ready");
  stack.idle();
}

inline void fibonacci_client(RclcppStack& stack, const Arguments& arguments) {
  const auto client = rclcpp_action::create_client<Fibonacci>(stack.node(), "fibonacci");
  client->wait_for_action_server();
  const auto await = [&](auto future) {
    stack.executor().spin_until_future_complete(future);
    return future.get();
  };

  std::vector<std::int32_t> feedback;
  rclcpp_action::Client<Fibonacci>::SendGoalOptions options;
  options.feedback_callback = [&](auto, const auto& message) { feedback = message->sequence; };
  Fibonacci::Goal request;
  request.order = arguments.integer("order");
  const auto goal = await(client->async_send_goal(request, options));
  if (!goal) return say("rejected");

  const auto pending = client->async_get_result(goal);
  if (request.order == 0) {
    while (feedback.empty() && rclcpp::ok()) stack.executor().spin_once();
    say("feedback", feedback);
    say("canceling", await(client->async_cancel_goal(goal))->goals_canceling.size());
  }
  const auto outcome = await(pending);
  say("status", static_cast<int>(outcome.code), "result", outcome.result->sequence);
}

}  // namespace peers

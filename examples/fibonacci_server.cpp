// Serves /fibonacci, as the action server of ROS's tutorials does. A timer works on all goals.

#include <iostream>
#include <list>
#include <rozen/example_interfaces/action/fibonacci.hpp>
#include <rozen/rozen.hpp>

using rozen::example_interfaces::action::Fibonacci;

namespace {

struct Job {
  /// Returns whether the goal has ended.
  bool step() {
    if (goal.should_stop()) {
      goal.canceled({sequence});
    } else if (std::ssize(sequence) > goal.goal().order) {
      goal.succeed({sequence});
    } else {
      sequence.push_back(sequence.end()[-1] + sequence.end()[-2]);
      goal.publish_feedback({sequence});
    }
    return has_ended(goal.status());
  }

  rozen::ServerGoal<Fibonacci> goal;
  std::vector<std::int32_t> sequence{0, 1};
};

rozen::GoalResponse judge(const Fibonacci::Goal& goal) {
  constexpr int highest_order_in_32_bits = 46;
  return goal.order > highest_order_in_32_bits ? rozen::GoalResponse::Reject
                                               : rozen::GoalResponse::Execute;
}

}  // namespace

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("fibonacci_action_server");
  std::list<Job> jobs;
  auto server = node.action_server<Fibonacci>(
      "fibonacci",
      {.on_goal = judge, .on_accepted = [&](auto goal) { jobs.push_back({std::move(goal)}); }});
  auto timer = node.timer(std::chrono::milliseconds(100),
                          [&] { jobs.remove_if([](Job& job) { return job.step(); }); });
  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "fibonacci_server: " << error.what() << '\n';
  return 1;
}

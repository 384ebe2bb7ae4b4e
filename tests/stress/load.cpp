// Loads that are too large to steer message by message.
//
//     send COUNT          Publishes the numbers below COUNT, reliable and keep-all.
//     take COUNT          Fails unless exactly those arrive, in order.
//     crowd FIRST COUNT   Nodes with 100 endpoints each. Node N publishes what node N + 1 reads.
//     census              Prints the size of the graph each time that it has changed.
//     churn ROUNDS        Threads create and destroy all that there is, beside a stream of numbers.

#include <algorithm>
#include <atomic>
#include <iostream>
#include <rozen/rozen.hpp>
#include <rozen/std_msgs/msg/u_int32.hpp>
#include <rozen/std_srvs/srv/empty.hpp>
#include <thread>
#include <utility>

namespace {

using namespace std::chrono_literals;
using rozen::std_msgs::msg::UInt32;
using rozen::std_srvs::srv::Empty;

constexpr auto patience = 60s;

void say(const std::string& line) { std::cout << line << '\n' << std::flush; }

void require(bool holds, const std::string& complaint) {
  if (!holds) throw std::runtime_error(complaint);
}

void send(rozen::Context& context, std::uint32_t count) {
  auto node = context.node("sender");
  auto publisher = node.publisher<UInt32>(
      "numbers", {.qos = rozen::Qos::keep_all(), .max_blocking_time = patience});
  require(context.graph().wait_for_node("/taking", patience), "nobody takes them");
  require(publisher.wait_for_subscribers(1, patience), "nobody subscribes");
  for (std::uint32_t number = 0; number < count; ++number) publisher.publish(UInt32{number});
  say("sent");
  context.spin_until_signal();
}

void take(rozen::Context& context, std::uint32_t count) {
  auto node = context.node("taker");
  auto subscription = node.subscribe<UInt32>("numbers", {.qos = rozen::Qos::keep_all()});
  // The sender waits for this, as others may subscribe too.
  const auto sign = context.node("taking", rozen::NodeOptions::bare());
  for (std::uint32_t number = 0; number < count; ++number) {
    const auto message = subscription.receive(patience);
    if (!message || message->data != number)
      throw std::runtime_error("message " + std::to_string(number) + " did not come next");
  }
  const auto counts = subscription.statistics();
  require(!subscription.receive(100ms), "one more came");
  require(counts.lost + counts.dropped == 0, "losses were counted");
  say("taken");
}

void crowd(rozen::Context& context, std::uint32_t first, std::uint32_t count) {
  constexpr int pairs = 50;
  std::vector<rozen::Node> nodes;
  std::vector<rozen::Publisher<UInt32>> publishers;
  std::vector<rozen::Subscription<UInt32>> subscriptions;
  for (std::uint32_t index = first; index < first + count; ++index) {
    const auto topic = [](std::uint32_t owner, int pair) {
      return "/n" + std::to_string(owner) + "/t" + std::to_string(pair);
    };
    auto& node =
        nodes.emplace_back(context.node("n" + std::to_string(index), rozen::NodeOptions::bare()));
    for (int pair = 0; pair < pairs; ++pair) {
      publishers.push_back(node.publisher<UInt32>(topic(index, pair)));
      subscriptions.push_back(node.subscribe<UInt32>(topic(index - 1, pair)));
    }
  }
  say("ready");
  // Each line on stdin makes it publish once on every topic.
  for (std::string line; std::getline(std::cin, line);) {
    for (auto& publisher : publishers) publisher.publish(UInt32{1});
    const auto heard = std::ranges::count_if(
        subscriptions, [](const auto& one) { return one.statistics().received > 0; });
    say("heard " + std::to_string(heard));
  }
}

void census(rozen::Context& context) {
  const rozen::Graph graph = context.graph();
  auto node = context.node("_census", rozen::NodeOptions::bare());
  std::string last;
  const auto timer = node.timer(200ms, [&] {
    std::size_t endpoints = 0;
    for (const auto& topic : graph.topics()) endpoints += topic.publishers + topic.subscriptions;
    const auto nodes = std::ranges::count_if(
        graph.nodes(), [](const auto& one) { return one.node_name != "_census"; });
    const std::string now =
        std::to_string(nodes) + " nodes, " + std::to_string(endpoints) + " endpoints";
    if (std::exchange(last, now) != now) say(now);
  });
  context.spin_until_signal();
}

void churn(rozen::Context& context, std::uint32_t rounds) {
  const auto once = [&](const std::string& name) {
    auto node = context.node(name);
    const auto reader = node.subscribe<UInt32>("numbers", [](const UInt32&) {});
    rozen::Qos latched;
    latched.durability = rozen::Durability::TransientLocal;
    auto writer = node.publisher<UInt32>("~/state", {.qos = latched});
    writer.publish(UInt32{7});
    const auto state = node.subscribe<UInt32>("~/state", {.qos = latched}).receive(patience);
    require(state && state->data == 7, "a latched message was lost");
    const auto server =
        node.service<Empty>("~/ping", [](const Empty::Request&) { return Empty::Response{}; });
    node.client<Empty>("~/ping").call({}, patience);
  };
  std::atomic<int> running{8};
  std::vector<std::jthread> threads;
  for (int index = running; index > 0; --index) {
    threads.emplace_back([&, name = "churn" + std::to_string(index)] {
      for (std::uint32_t round = 0; round < rounds; ++round) once(name);
      if (--running == 0) context.executor().stop();
    });
  }
  context.executor().spin();
  threads.clear();
  say("churned");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto number = [&](std::size_t at) {
    return static_cast<std::uint32_t>(std::stoul(words.at(at)));
  };
  rozen::Context context;
  const std::string& role = words.at(0);
  if (role == "send") send(context, number(1));
  if (role == "take") take(context, number(1));
  if (role == "crowd") crowd(context, number(1), number(2));
  if (role == "census") census(context);
  if (role == "churn") churn(context, number(1));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

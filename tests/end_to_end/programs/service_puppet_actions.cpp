#include <memory>
#include <rozen/example_interfaces/action/fibonacci.hpp>

#include "service_puppet.hpp"

namespace puppet {
namespace {

using rozen::GoalId;
using rozen::example_interfaces::action::Fibonacci;

constexpr std::chrono::seconds patience{30};

/// It rejects an order above 46, defers one of 1, and does not let one of 13 be canceled.
class Server {
 public:
  explicit Server(rozen::Node& node) : node_(node) {}

  Json start(const Json& command) {
    const auto on_goal = [](const Fibonacci::Goal& goal) {
      if (goal.order > 46) return rozen::GoalResponse::Reject;
      return goal.order == 1 ? rozen::GoalResponse::Defer : rozen::GoalResponse::Execute;
    };
    const auto on_accepted = [this](rozen::ServerGoal<Fibonacci> goal) {
      const GoalId id = goal.id();
      goals_.insert_or_assign(id, std::move(goal));
    };
    const auto on_cancel = [this](const GoalId& id) { return goals_.at(id).goal().order != 13; };
    server_ = node_.action_server<Fibonacci>(
        command["name"].get<std::string>(), {on_goal, on_accepted, on_cancel},
        {.result_timeout = seconds_from(command, "result_timeout", patience)});
    return true;
  }

  /// False until it has the goal.
  Json move(const Json& command) {
    const auto found = goals_.find(command["goal"].get<GoalId>());
    if (found == goals_.end()) return false;
    rozen::ServerGoal<Fibonacci>& goal = found->second;
    const std::string step = command["step"];
    const std::vector<std::int32_t> sequence = command["sequence"];
    if (step == "execute") goal.execute();
    if (step == "feedback") goal.publish_feedback({sequence});
    if (step == "succeed") goal.succeed({sequence});
    if (step == "abort") goal.abort({sequence});
    if (step == "canceled") goal.canceled({sequence});
    if (step == "drop") goals_.erase(found);
    return true;
  }

  Json close(const Json& /*command*/) {
    server_.close();
    return true;
  }

 private:
  rozen::Node& node_;
  std::map<GoalId, rozen::ServerGoal<Fibonacci>> goals_;
  rozen::ActionServer server_;
};

class Client {
 public:
  Client(rozen::Node& node, Futures& futures) : node_(node), futures_(futures) {}

  Json start(const Json& command) {
    client_ = node_.action_client<Fibonacci>(
        command["name"].get<std::string>(),
        {.discovery_timeout = seconds_from(command, "discovery_timeout", patience)});
    return true;
  }

  Json wait(const Json& /*command*/) const { return client_.wait_for_server(patience); }

  /// Sends an `order`, or attaches to a `goal`.
  Json follow(const Json& command) {
    const auto feedback = std::make_shared<Json>(Json::array());
    const rozen::GoalCallbacks<Fibonacci::Feedback> callbacks{
        .on_feedback = [feedback](const auto& message) { feedback->push_back(message.sequence); }};
    const auto goal = command.contains("order")
                          ? client_.send_goal({command["order"]}, callbacks)
                          : client_.attach(command["goal"].get<GoalId>(), callbacks);
    progress_[goal.id()] = [goal, feedback]() -> Json {
      return {{"status", goal.status()}, {"feedback", *feedback}};
    };
    const auto describe = [](const rozen::GoalResult<Fibonacci::Result>& outcome) {
      return Json::array({outcome.status, outcome.result.sequence});
    };
    return {{"id", goal.id()},
            {"accepted", futures_.add(goal.accepted(), std::identity())},
            {"result", futures_.add(goal.result(), describe)}};
  }

  Json progress(const Json& command) const { return progress_.at(command["goal"].get<GoalId>())(); }

  Json cancel(const Json& command) {
    rozen::CancelRequest request;
    if (command.contains("goal")) request.id = command["goal"].get<GoalId>();
    if (command.contains("until"))
      request.until = rozen::Time(rozen::Duration(command["until"].get<std::int64_t>()));
    return futures_.add(client_.cancel(request), [](const rozen::CancelResult& result) {
      return Json::array({result.code, result.canceling});
    });
  }

 private:
  rozen::Node& node_;
  Futures& futures_;
  std::map<GoalId, std::function<Json()>> progress_;
  rozen::ActionClient<Fibonacci> client_;
};

}  // namespace

Verbs action_verbs(rozen::Node& node, Futures& futures) {
  const auto server = std::make_shared<Server>(node);
  const auto client = std::make_shared<Client>(node, futures);
  return {{"action_server", std::bind_front(&Server::start, server)},
          {"move", std::bind_front(&Server::move, server)},
          {"close_action_server", std::bind_front(&Server::close, server)},
          {"action_client", std::bind_front(&Client::start, client)},
          {"wait_for_action", std::bind_front(&Client::wait, client)},
          {"follow", std::bind_front(&Client::follow, client)},
          {"progress", std::bind_front(&Client::progress, client)},
          {"cancel", std::bind_front(&Client::cancel, client)}};
}

}  // namespace puppet

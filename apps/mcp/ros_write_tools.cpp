#include <algorithm>

#include "inspect/lookup.hpp"
#include "inspect/text_client.hpp"
#include "inspect/text_publisher.hpp"
#include "mcp/ros_tools.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::mcp {
namespace {

using inspect::Inspector;

void refuse_part_of_action(const std::string& name) {
  if (name.find("/_action/") == std::string::npos) return;
  fail(ErrorCode::Refused,
       "{} is part of an action: use ros_send_goal, ros_follow_goal or ros_cancel_goal", name);
}

Result publish(Call& call) {
  const std::string topic = Inspector::resolve(call.get<std::string>("topic"));
  check_write(call, topic);
  refuse_part_of_action(topic);
  Inspector& inspector = call.inspector();
  const std::string value = value_text(call, "message");
  inspect::TextPublisher publisher(inspector, topic, call.find<std::string>("type").value_or(""),
                                   value, {}, [&](const TypePtr& type, const Payload& message) {
                                     call.policy().check_limits(topic, type, message);
                                   });
  if (!publisher.wait_for_subscribers(1, discovery_timeout))
    fail(ErrorCode::Timeout,
         "nothing was sent: no subscription to {} of type {} could be reached. See ros_describe",
         topic, publisher.type());

  const auto rate = call.get<double>("rate");
  const Duration time = duration_of(call, "duration");
  note_write(call,
             time == Duration::zero()
                 ? "publish"
                 : formatted("publish at {} Hz for {} s", rate, to_seconds(time)),
             topic, value);
  std::size_t sent = 0;
  const auto send = [&] {
    if (!inspector.link().connected())
      fail(ErrorCode::NoRouter, "lost the router after {} messages", sent);
    publisher.publish();
    ++sent;
  };
  send();
  if (time != Duration::zero()) {
    const Timer repeat = inspector.node().timer(
        std::chrono::duration_cast<Duration>(std::chrono::duration<double>(1 / rate)), send);
    spin_with_progress(call, {}, time);
  }
  return Json{{"topic", topic},
              {"type", publisher.type()},
              {"sent", sent},
              {"subscriptions", publisher.subscriber_count()}};
}

/// The type is part of the key, so a call of one of these can reach no other kind of server.
bool only_reads(std::string_view type) {
  constexpr std::array readers{"rcl_interfaces/srv/GetParameters",
                               "rcl_interfaces/srv/GetParameterTypes",
                               "rcl_interfaces/srv/ListParameters",
                               "rcl_interfaces/srv/DescribeParameters",
                               "rcl_interfaces/srv/GetLoggerLevels",
                               "lifecycle_msgs/srv/GetState",
                               "lifecycle_msgs/srv/GetAvailableStates",
                               "lifecycle_msgs/srv/GetAvailableTransitions",
                               "type_description_interfaces/srv/GetTypeDescription"};
  return std::ranges::count(readers, type) != 0;
}

Result call_service(Call& call, MessageShelf& shelf) {
  const std::string name = Inspector::resolve(call.get<std::string>("service"));
  refuse_part_of_action(name);
  inspect::TextClient client(call.inspector(), name, call.find<std::string>("type").value_or(""),
                             discovery_timeout);
  const bool writes = !only_reads(client.type.name);
  if (writes) check_write(call, name);
  // It would be a way around a limit on a parameter.
  if (client.type.name.starts_with("rcl_interfaces/srv/SetParameters"))
    fail(ErrorCode::Refused, "use ros_set_parameters to set parameters");
  const std::string value = call.has("request") ? value_text(call, "request") : "{}";
  const Payload request = client.request.encode(value);
  if (writes) {
    call.policy().check_limits(name, client.request.type(), request);
    note_write(call, "call", name, value);
  }
  const auto response = client.call(request, duration_of(call, "timeout"));
  if (!response) fail(ErrorCode::Closed, "the call was cancelled");
  Json result{{"service", name}, {"type", client.type.name}};
  shelf.show(result, "response", client.response.type(), *response,
             {.most_elements = 8 * MessageShelf::usual_elements,
              .most_bytes = call.most_json_bytes() / 10 * 9});
  return result;
}

}  // namespace

void add_write_tools(Tools& tools, const Shelf& shelf) {
  const Argument type("type", Argument::String, "Needed only if the graph does not tell");
  tools.push_back(
      {.name = "ros_publish",
       .title = "Publish",
       .description = "Publishes a message once, or repeats it for `duration`. This can move the "
                      "robot, and no stop command follows. Needs --allow-write TOPIC.",
       .annotations = acts,
       .arguments =
           {Argument("topic", Argument::String, "Such as /cmd_vel").required(),
            Argument(
                "message", Argument::Any,
                R"(Such as {"linear": {"x": 0.1}}; fields that are left out take their default)")
                .required(),
            seconds("duration", "Seconds to repeat it for", 0, 60),
            Argument("rate", Argument::Number, "Of the repeats, in Hz")
                .fallback(10)
                .within(0.1, 1000),
            type},
       .run = publish});
  tools.push_back({.name = "ros_call_service",
                   .title = "Call a service",
                   .description =
                       "Calls a service and returns its response. This can move the robot. Needs "
                       "--allow-write SERVICE, unless it is one of ROS's own that only read.",
                   .annotations = acts,
                   .arguments = {Argument("service", Argument::String, "Such as /reset").required(),
                                 Argument("request", Argument::Any,
                                          "An object; fields that are left out take their default"),
                                 seconds("timeout", "Seconds to wait", 10), type},
                   .run = [shelf](Call& call) { return call_service(call, *shelf); }});
}

}  // namespace rozen::mcp

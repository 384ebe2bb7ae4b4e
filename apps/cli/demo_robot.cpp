#include "demo_robot.hpp"

#include <algorithm>
#include <cmath>

#include "demo_sensors.hpp"
#include "rozen/dynamic_message.hpp"
#include "rozen/geometry_msgs/msg/twist.hpp"
#include "rozen/std_msgs/msg/string.hpp"
#include "rozen/std_srvs/srv/set_bool.hpp"
#include "rozen/tf.hpp"
#include "support/clock.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

using namespace std::chrono_literals;

constexpr double top_speed = 2;  // m/s

constexpr std::string_view battery_definition = "float32 percent\nbool charging\n";
constexpr std::string_view drive_definition =
    "float64 distance\nfloat64 speed 1.0\n---\nfloat64 driven\n---\nfloat64 remaining\n";

// The parts of an action, in the order of its fields.
enum Part { Goal, Result, Feedback };

}  // namespace

DemoRobot::DemoRobot(Context& context)
    : node_(context.node("demo_robot", {.console_logs = false, .logger_services = true})),
      camera_(context.node("camera", {.console_logs = false})),
      camera_lifecycle_(camera_, {}),
      drive_type_(parse_concatenated("demo_robot_msgs/action/Drive", drive_definition)),
      start_(SteadyClock::now()) {
  const Parameters parameters = node_.parameters();
  parameters.declare(
      "speed", 0.45,
      {.description = "Cruising speed in m/s", .double_range = DoubleRange{0, top_speed}});
  parameters.declare("nickname", "Rosie");
  parameters.declare("serial", "RZ-001", {.read_only = true});

  const PublisherOptions sensor{.qos = Qos::sensor_data()};
  publish_every(50ms, node_, "joint_states", {}, demo::joint_state);
  publish_every(100ms, node_, "pose", {}, demo::pose);
  publish_every(200ms, node_, "scan", sensor, demo::scan);
  publish_every(250ms, camera_, "~/image", camera_lifecycle_.gated(sensor), demo::image);
  camera_lifecycle_.configure();
  camera_lifecycle_.activate();

  auto description =
      node_.publisher<std_msgs::msg::String>("robot_description", {.qos = Qos::latched()});
  description.publish({R"(<robot name="demo"><link name="base"/></robot>)"});
  handles_.push_back(std::move(description));

  add_frames();
  add_battery();
  add_drive();
  handles_.push_back(node_.timer(1s, [this] {
    node_.logger().info(formatted("driven {:.1f} m; the wall ahead is {:.1f} m away", driven_,
                                  moment().distance_to_wall(0)));
  }));
}

demo::Moment DemoRobot::moment() const {
  return {to_seconds(SteadyClock::now() - start_), driven_,
          to_stamp<builtin_interfaces::msg::Time>(node_.now())};
}

template <class Make>
void DemoRobot::publish_every(Duration period, Node& node, std::string_view topic,
                              PublisherOptions options, Make make) {
  using Message = std::invoke_result_t<Make, demo::Moment>;
  auto publisher =
      std::make_shared<Publisher<Message>>(node.publisher<Message>(topic, std::move(options)));
  handles_.push_back(
      node.timer(period, [this, publisher, make] { publisher->publish(make(moment())); }));
}

void DemoRobot::add_frames() {
  tf::StaticBroadcaster mounts(node_);
  mounts.send(demo::fixed_frames(moment()));
  handles_.push_back(std::move(mounts));
  const auto moving = std::make_shared<tf::Broadcaster>(node_);
  handles_.push_back(
      node_.timer(50ms, [this, moving] { moving->send(demo::moving_frames(moment())); }));
}

void DemoRobot::add_battery() {
  const TypePtr type = parse_concatenated("demo_robot_msgs/msg/Battery", battery_definition);
  const auto publisher = std::make_shared<RawPublisher>(node_.publisher("battery", type));
  handles_.push_back(
      node_.timer(250ms, [this, publisher, message = DynamicMessage(type)]() mutable {
        charge_ = std::clamp(charge_ + (is_charging_ ? 0.5 : -0.015625), 0.0, 100.0);
        message.set("percent", charge_);
        message.set("charging", is_charging_);
        publisher->publish(message.encode());
      }));

  using std_srvs::srv::SetBool;
  handles_.push_back(node_.service<SetBool>("set_charging",
                                            [this](const SetBool::Request& request) {
                                              is_charging_ = request.data;
                                              return SetBool::Response{
                                                  true, is_charging_ ? "charging" : "on battery"};
                                            },
                                            {.introspection = Introspection::Contents}));
}

void DemoRobot::add_drive() {
  const auto read = [this](const Payload& goal) {
    const DynamicMessage message(drive_type_->fields[Goal].nested, goal);
    return std::pair(message.get<double>("distance"), message.get<double>("speed"));
  };
  const auto on_goal = [read](const Payload& goal) {
    const auto [distance, speed] = read(goal);
    return distance >= 0 && speed > 0 && speed <= top_speed ? GoalResponse::Execute
                                                            : GoalResponse::Reject;
  };
  const auto on_accepted = [this, read](RawServerGoal goal) {
    if (trip_) trip_->goal.abort();
    const auto [distance, speed] = read(goal.goal());
    trip_ = {std::move(goal), driven_, distance, speed};
  };
  handles_.push_back(
      node_.action_server("drive", drive_type_, {.on_goal = on_goal, .on_accepted = on_accepted}));

  using geometry_msgs::msg::Twist;
  handles_.push_back(node_.subscribe<Twist>("cmd_vel", [this](const Twist& command) {
    commanded_speed_ =
        std::isnan(command.linear.x) ? 0 : std::clamp(command.linear.x, -top_speed, top_speed);
    commanded_until_ = deadline_after(1s);
    node_.logger().throttled(1s).warn("steered by hand at ", commanded_speed_, " m/s");
  }));
  handles_.push_back(node_.timer(50ms, [this] { move(50ms); }));
}

void DemoRobot::move(Duration step) {
  const double speed = SteadyClock::now() < commanded_until_ ? commanded_speed_
                       : trip_ ? trip_->speed
                               : node_.parameters().get<double>("speed");
  driven_ += speed * to_seconds(step);
  if (!trip_) return;

  const auto holding = [&](Part part, double metres) {
    DynamicMessage message(drive_type_->fields[part].nested);
    message.set(message.type()->fields.front().name, metres);
    return Payload(message.encode());
  };
  const double covered = driven_ - trip_->start;
  RawServerGoal& goal = trip_->goal;
  if (goal.should_stop()) {
    goal.canceled(holding(Result, covered));
  } else if (covered >= trip_->distance) {
    goal.succeed(holding(Result, covered));
  } else {
    return goal.publish_feedback(holding(Feedback, trip_->distance - covered));
  }
  trip_.reset();
}

}  // namespace rozen::cli

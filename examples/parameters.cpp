// Reports a speed that others can change while it runs:
//
//   parameters --ros-args -p max_speed:=1.5
//   ros2 param set /parameters speed 1.2

#include <iostream>
#include <rozen/rozen.hpp>

int main(int argc, char** argv) try {
  rozen::Context context{rozen::Options::from_args(argc, argv)};
  auto node = context.node("parameters");
  const rozen::Parameters parameters = node.parameters();

  const double max_speed = parameters.declare(
      "max_speed", 1.0, {.description = "In m/s", .read_only = true, .double_range = {{0, 5}}});

  const auto validator = parameters.validate([&](auto proposed) -> std::optional<std::string> {
    for (const rozen::Parameter& parameter : proposed) {
      if (parameter.name == "speed" && parameter.value.as<double>() > max_speed) {
        return "it is above max_speed";
      }
    }
    return std::nullopt;
  });
  const auto listener = parameters.on_change([&](const rozen::ParameterEvent& event) {
    if (const rozen::ParameterValue* speed = event.find("speed")) {
      node.logger().info("The speed is " + rozen::to_yaml(*speed));
    }
  });
  parameters.declare("speed", 0.0, {.constraints = "At most max_speed", .double_range = {{0, 5}}});

  context.spin_until_signal();
} catch (const rozen::Error& error) {
  std::cerr << "parameters: " << error.what() << '\n';
  return 1;
}

// The topic and speed roles of peers/common on rclcpp.

#include <peer_msgs/srv/echo.hpp>
#include <sensor_msgs/msg/image.hpp>
#include <sensor_msgs/msg/joint_state.hpp>
#include <std_msgs/msg/header.hpp>
#include <std_msgs/msg/string.hpp>

#include "rclcpp_stack.hpp"
#include "roles.hpp"

int main(int argc, char** argv) {
  return peers::run_rclcpp_node(argc, argv, [](const peers::Arguments& arguments) {
    peers::RclcppStack stack(arguments);
    peers::play_role<std_msgs::msg::String, std_msgs::msg::Header, sensor_msgs::msg::JointState,
                     sensor_msgs::msg::Image, peer_msgs::srv::Echo>(stack, arguments);
  });
}

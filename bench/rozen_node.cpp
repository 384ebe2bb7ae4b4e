// The topic and speed roles of peers/common on rozen. `variant=shm` turns shared memory on, and
// `variant=loan` also loans and views the images.

#include "roles.hpp"
#include "rozen/peer_msgs/srv/echo.hpp"
#include "rozen/sensor_msgs/msg/joint_state.hpp"
#include "rozen/std_msgs/msg/header.hpp"
#include "rozen/std_msgs/msg/string.hpp"
#include "rozen_stack.hpp"

using rozen::sensor_msgs::msg::Image;

int main(int argc, char** argv) {
  return peers::run_node(argc, argv, [](const peers::Arguments& arguments) {
    const auto variant = arguments.find("variant");
    if (variant && variant != "shm" && variant != "loan") arguments.refuse("variant");
    peers::RozenStack stack(arguments, {.shared_memory = variant.has_value()});
    if (variant == "loan") return peers::play_speed_role<Image::View>(stack, arguments);
    peers::play_role<rozen::std_msgs::msg::String, rozen::std_msgs::msg::Header,
                     rozen::sensor_msgs::msg::JointState, Image, rozen::peer_msgs::srv::Echo>(
        stack, arguments);
  });
}

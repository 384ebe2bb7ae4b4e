// The topic and speed roles of peers/common on rozen. `variant=shm` turns shared memory on, and
// `variant=loan` also loans and views the images. `variant=low` is low-latency mode.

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
    const bool shares_memory = variant == "shm" || variant == "loan";
    if (variant && !shares_memory && variant != "low") arguments.refuse("variant");
    peers::RozenStack stack(arguments,
                            {.shared_memory = shares_memory, .low_latency = variant == "low"});
    if (variant == "loan") return peers::play_speed_role<Image::View>(stack, arguments);
    peers::play_role<rozen::std_msgs::msg::String, rozen::std_msgs::msg::Header,
                     rozen::sensor_msgs::msg::JointState, Image, rozen::peer_msgs::srv::Echo>(
        stack, arguments);
  });
}

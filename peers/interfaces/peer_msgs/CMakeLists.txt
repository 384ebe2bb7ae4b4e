project(peer_msgs LANGUAGES C CXX)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

rosidl_generate_interfaces(peer_msgs msg/Gadget.msg msg/Gear.msg srv/Echo.srv SKIP_INSTALL)

# ROS loads a type's support by file name, from the run path.
add_library(peer_types INTERFACE)
target_link_libraries(peer_types INTERFACE
  peer_msgs__rosidl_typesupport_cpp peer_msgs__rosidl_typesupport_fastrtps_cpp
  peer_msgs__rosidl_typesupport_introspection_cpp)
target_link_options(peer_types INTERFACE LINKER:--no-as-needed)

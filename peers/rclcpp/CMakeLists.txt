# Built by `./run interop` and `./run bench` when a ROS 2 installation is sourced.
cmake_minimum_required(VERSION 3.25)
project(rozen_rclcpp_peer LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(rclcpp REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

add_executable(rclcpp_node node.cpp)
target_include_directories(rclcpp_node PRIVATE ../common)
target_link_libraries(rclcpp_node PRIVATE rclcpp::rclcpp ${sensor_msgs_TARGETS} ${std_msgs_TARGETS})

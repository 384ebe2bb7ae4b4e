# Built by `./run interop` and `./run bench` when a ROS 2 installation is sourced.
cmake_minimum_required(VERSION 4.4)
project(rozen_rclcpp_peer LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_subdirectory(../interfaces/peer_msgs peer_msgs)

find_package(rclcpp REQUIRED)
find_package(sensor_msgs REQUIRED)
find_package(std_msgs REQUIRED)

include_directories(../common)
link_libraries(peer_types rclcpp::rclcpp)

add_executable(rclcpp_node node.cpp)
target_link_libraries(rclcpp_node PRIVATE ${sensor_msgs_TARGETS} ${std_msgs_TARGETS})

foreach(package example_interfaces rclcpp_action rclcpp_lifecycle type_description_interfaces)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

if(missing)
  # Only the tests that need this program fail, and they say why.
  add_custom_target(rclcpp_whole_node
    COMMAND ${CMAKE_COMMAND} -E echo "This ROS 2 installation lacks:" ${missing}
    COMMAND ${CMAKE_COMMAND} -E false)
else()
  add_executable(rclcpp_whole_node whole_node.cpp)
  target_compile_options(rclcpp_whole_node PRIVATE -O0)
  target_link_libraries(rclcpp_whole_node PRIVATE
    rclcpp_action::rclcpp_action rclcpp_lifecycle::rclcpp_lifecycle ${example_interfaces_TARGETS}
    ${type_description_interfaces_TARGETS})
endif()

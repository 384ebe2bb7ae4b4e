# Built by `./run bench` when a ROS 2 installation with tf2 is sourced.
cmake_minimum_required(VERSION 4.4)
project(rozen_tf2_peer LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(tf2 REQUIRED)

add_executable(tf2_frames frames.cpp)
target_include_directories(tf2_frames PRIVATE ../common ../../bench)
target_link_libraries(tf2_frames PRIVATE tf2::tf2)

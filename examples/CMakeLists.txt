# Also a project of its own, which builds against an installed rozen.
cmake_minimum_required(VERSION 4.4)
project(rozen_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(rozen REQUIRED)
endif()

foreach(example talker listener add_two_ints_server add_two_ints_client fibonacci_server
    fibonacci_client lifecycle_talker parameters)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE rozen::rozen)
endforeach()

foreach(example talker listener service action)
  add_executable(c_${example} c/${example}.c)
  target_compile_features(c_${example} PRIVATE c_std_23)
  target_link_libraries(c_${example} PRIVATE rozen::rozen)
endforeach()

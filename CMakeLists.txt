cmake_minimum_required(VERSION 3.25)
project(rozen VERSION 0.1.0 DESCRIPTION "ROS 2 without the ROS install" LANGUAGES CXX)

option(ROZEN_DEVELOPER "Offer the targets `tests` and `benchmarks`" OFF)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # A false alarm on `"text" + string`, GCC bug 105329
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

add_subdirectory(src)

if(ROZEN_DEVELOPER)
  enable_testing()
  add_custom_target(tests)
  add_custom_target(benchmarks)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
  if(EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
  endif()
endif()

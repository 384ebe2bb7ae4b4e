# A project of its own, which `./run fuzz` builds with clang. It holds only the code under test.
cmake_minimum_required(VERSION 4.4)
project(rozen_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET yaml-0.1 libmd)

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

file(GLOB sources CONFIGURE_DEPENDS ${root}src/support/*.cpp ${root}src/types/*.cpp
  ${root}src/cdr/*.cpp ${root}src/text/*.cpp ${root}src/wire/*.cpp)
# These find definitions, which only a recording needs.
set(finders "/types/(adapt|catalog|folder|installation|listing|manifest|outline|registry|search_path)")
set(finder_sources ${sources})
list(FILTER finder_sources INCLUDE REGEX ${finders})
list(FILTER sources EXCLUDE REGEX "${finders}|/types/standard")
foreach(name file value writer yaml_reader)
  list(APPEND sources ${root}src/params/${name}.cpp)
endforeach()
foreach(name argument json streams)
  list(APPEND sources ${root}apps/mcp/${name}.cpp)
endforeach()

include(${root}cmake/embed.cmake)
add_library(standard_types OBJECT ${root}src/types/standard.cpp)
target_include_directories(standard_types PRIVATE ${root}include ${root}src)
target_link_libraries(standard_types PRIVATE fmt::fmt-header-only)
file(GLOB packages CONFIGURE_DEPENDS ${root}interfaces/*.txt)
rozen_embed(standard_types interfaces ${packages})

add_library(parsers STATIC ${sources} $<TARGET_OBJECTS:standard_types>)
target_include_directories(parsers PUBLIC ${root}include ${root}src ${root}apps)
target_compile_definitions(parsers PUBLIC _GLIBCXX_ASSERTIONS XXH_INLINE_ALL)
target_link_libraries(parsers PUBLIC fmt::fmt-header-only nlohmann_json::nlohmann_json PkgConfig::libraries)
target_precompile_headers(parsers PRIVATE
  <algorithm> <chrono> <functional> <map> <memory> <optional> <string> <variant> <vector>)

file(GLOB targets CONFIGURE_DEPENDS *.cpp)
foreach(path IN LISTS targets)
  cmake_path(GET path STEM name)
  add_executable(${name} ${path})
  target_link_libraries(${name} PRIVATE parsers)
  target_precompile_headers(${name} REUSE_FROM parsers)
endforeach()

pkg_check_modules(compression REQUIRED IMPORTED_TARGET libzstd liblz4 libdeflate)
file(GLOB readers CONFIGURE_DEPENDS ${root}src/bag/*.cpp)
list(FILTER readers EXCLUDE REGEX "/(outlet|player|recorder|writer|mcap_writer)\\.cpp")
target_sources(recordings PRIVATE ${readers} ${finder_sources})
target_link_libraries(recordings PRIVATE PkgConfig::compression)

# The harness builds this folder as a project of its own, because only it knows which types were
# drawn and which Fast-CDR is sourced.
cmake_minimum_required(VERSION 4.4)
project(rozen_codec_bench LANGUAGES CXX)

set(CASE_TYPES ${PROJECT_SOURCE_DIR}/sample CACHE PATH "The folder with case_types.hpp")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  add_library(rozen::rozen SHARED IMPORTED)
  set_target_properties(rozen::rozen PROPERTIES
    IMPORTED_LOCATION ${ROZEN_BUILD}/lib/librozen.so
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/../../include;${ROZEN_BUILD}/generated")
endif()
find_package(fastcdr REQUIRED)

foreach(library rozen fast_cdr)
  add_executable(bench_codec_${library} ${library}.cpp)
  target_include_directories(bench_codec_${library} PRIVATE .. ../../peers/common ${CASE_TYPES})
  target_link_libraries(bench_codec_${library} PRIVATE rozen::rozen)
endforeach()
target_link_libraries(bench_codec_fast_cdr PRIVATE fastcdr)
# A prebuilt Fast-CDR may want a newer libstdc++ than the compiler's; its own is on the run path.
target_link_options(bench_codec_fast_cdr PRIVATE LINKER:--allow-shlib-undefined)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(rozen_benchmark name)
  add_executable(bench_${name} ${name}.cpp)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/peers/common)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
  add_dependencies(benchmarks bench_${name})
endfunction()

rozen_benchmark(bag rozen)
rozen_benchmark(baseline_node zenohc::lib)
rozen_benchmark(baseline_relay zenohc::lib)
rozen_benchmark(bulk rozen)
rozen_benchmark(client_open zenohc::lib)
rozen_benchmark(flood rozen)
rozen_benchmark(frames rozen)
rozen_benchmark(json rozen)
rozen_generate(peer_types FOLDERS ../peers/interfaces DISTRO jazzy)
rozen_benchmark(rozen_node peer_types)
# The interop tests use it too.
add_dependencies(tests bench_rozen_node)

add_subdirectory(codec)
add_dependencies(benchmarks bench_codec_rozen bench_codec_fast_cdr)

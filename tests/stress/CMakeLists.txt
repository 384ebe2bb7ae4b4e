rozen_test_program(load)

add_library(skewed_clock MODULE skewed_clock.c)
target_compile_definitions(skewed_clock PRIVATE _DEFAULT_SOURCE)
set_target_properties(skewed_clock PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(tests skewed_clock)

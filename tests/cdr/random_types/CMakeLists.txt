add_executable(random_types_generator main.cpp)
set_target_properties(random_types_generator PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(random_types_generator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(random_types_generator PRIVATE rozen_support rozen_types rozen_codegen)

set(out ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${out}/random_types.hpp
  COMMAND random_types_generator ${out}
  DEPENDS random_types_generator
  COMMENT "Generating random types"
  VERBATIM)
add_custom_target(random_types DEPENDS ${out}/random_types.hpp)
add_dependencies(cdr_test random_types)
target_include_directories(cdr_test PRIVATE ${out})

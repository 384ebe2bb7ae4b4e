# Embeds interfaces/ and the generator's templates, and generates the standard types' headers.

include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

file(GLOB packages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/interfaces/*.txt)
rozen_embed(rozen_types interfaces ${packages})
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/codegen/templates/*.inja)
rozen_embed(rozen_codegen templates ${templates})
# Everything waits for the generator to compile, and nothing for it to run.
target_compile_options(rozen_codegen PRIVATE -O0)

add_executable(rozen_standard_types_generator codegen/standard_types/main.cpp)
target_link_libraries(rozen_standard_types_generator PRIVATE rozen_support rozen_types rozen_codegen)
set_target_properties(rozen_standard_types_generator PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# The build tool must know each header by name, to recompile in the same run what includes it.
set(headers "")
foreach(path IN LISTS packages)
  cmake_path(GET path STEM package)
  file(STRINGS ${path} interfaces REGEX "^[a-z]")
  list(FILTER interfaces EXCLUDE REGEX "@since (kilted|lyrical)|@until humble")
  list(TRANSFORM interfaces REPLACE " .*" "")
  list(TRANSFORM interfaces REPLACE "([A-Z])([A-Z][a-z])" "\\1_\\2")
  list(TRANSFORM interfaces REPLACE "([a-z0-9])([A-Z])" "\\1_\\2")
  list(TRANSFORM interfaces TOLOWER)
  list(TRANSFORM interfaces REPLACE ".+" "${PROJECT_BINARY_DIR}/generated/rozen/${package}/\\0.hpp")
  list(APPEND headers ${interfaces})
endforeach()

add_custom_command(
  OUTPUT standard_types.stamp
  BYPRODUCTS ${headers}
  COMMAND rozen_standard_types_generator cpp ${PROJECT_BINARY_DIR}/generated
  COMMAND ${CMAKE_COMMAND} -E touch standard_types.stamp
  DEPENDS rozen_standard_types_generator
  COMMENT "Generating the standard types"
  VERBATIM)
add_custom_target(rozen_standard_types DEPENDS standard_types.stamp)
add_dependencies(rozen rozen_standard_types)

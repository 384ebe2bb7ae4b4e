file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rozen_cli ${sources})
add_executable(rozen::cli ALIAS rozen_cli)
set_target_properties(rozen_cli PROPERTIES OUTPUT_NAME rozen EXPORT_NAME cli)
target_link_libraries(rozen_cli PRIVATE rozen rozen_codegen rozen_mcp fmt::fmt-header-only CLI11::CLI11)
# Optimising CLI11 takes long and gains nothing.
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS ROZEN_VERSION="${PROJECT_VERSION}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rozen_cli ${sources})
add_executable(rozen::cli ALIAS rozen_cli)
set_target_properties(rozen_cli PROPERTIES OUTPUT_NAME rozen EXPORT_NAME cli)
target_link_libraries(rozen_cli PRIVATE rozen rozen_codegen rozen_mcp fmt::fmt-header-only CLI11::CLI11
  rozen_picture ftxui::component)
# Optimising CLI11 takes long and gains nothing.
set_source_files_properties(command.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS ROZEN_VERSION="${PROJECT_VERSION}")
# Likewise for drawing a screen a few times a second.
set_source_files_properties(top_cells.cpp top_keys.cpp top_terminal.cpp top_view.cpp PROPERTIES
  COMPILE_OPTIONS -O1)

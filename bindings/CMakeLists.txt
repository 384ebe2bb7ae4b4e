# The Go module and the Rust crate are source code, which needs only the standard types added. In a
# checkout, a link named `msgs` leads to those that are generated here.
set(generated ${PROJECT_BINARY_DIR}/bindings)
add_custom_command(
  OUTPUT standard_types.stamp
  COMMAND rozen_standard_types_generator go ${generated}/go/msgs
  COMMAND rozen_standard_types_generator rust ${generated}/rust/msgs
  COMMAND ${CMAKE_COMMAND} -E touch standard_types.stamp
  DEPENDS rozen_standard_types_generator
  COMMENT "Generating the standard types for Go and Rust"
  VERBATIM)
add_custom_target(rozen_go_and_rust_types ALL DEPENDS standard_types.stamp)

if(NOT SKBUILD)
  set(shared ${CMAKE_INSTALL_DATADIR}/rozen)
  install(DIRECTORY go rust DESTINATION ${shared} REGEX "/(msgs|target|tests|Cargo.lock|[a-z_]+_test.go)$" EXCLUDE)
  install(DIRECTORY ${generated}/go/msgs DESTINATION ${shared}/go)
  install(DIRECTORY ${generated}/rust/msgs DESTINATION ${shared}/rust/src)
endif()

add_subdirectory(c)
if(ROZEN_PYTHON)
  add_subdirectory(python)
endif()

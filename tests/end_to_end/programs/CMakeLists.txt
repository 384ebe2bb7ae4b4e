# Programs that the tests beside this folder drive.
function(rozen_test_program name)
  add_executable(${name} ${name}.cpp ${ARGN})
  target_link_libraries(${name} PRIVATE rozen nlohmann_json::nlohmann_json)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(tests ${name})
endfunction()

rozen_test_program(leaver)
rozen_test_program(pairer)
rozen_test_program(param_client)
rozen_test_program(param_node)
rozen_test_program(puppet puppet_endpoints.cpp puppet_settings.cpp)
rozen_test_program(service_puppet puppet_settings.cpp service_puppet_actions.cpp)

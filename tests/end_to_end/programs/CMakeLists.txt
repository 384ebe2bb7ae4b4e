# Programs that the tests beside this folder drive.
add_executable(puppet puppet.cpp puppet_endpoints.cpp puppet_settings.cpp)
target_link_libraries(puppet PRIVATE rozen nlohmann_json::nlohmann_json)
add_executable(leaver leaver.cpp)
target_link_libraries(leaver PRIVATE rozen)
set_target_properties(puppet leaver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(tests puppet leaver)

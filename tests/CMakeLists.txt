find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests wait for the compiler far longer than they run.
add_compile_options(-O0)
# Prebuilt test libraries may want a newer libstdc++ than the compiler's; theirs is on the run path.
add_link_options(LINKER:--allow-shlib-undefined)

# One program for each folder that mirrors a layer of src/.
function(rozen_test layer)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*_test.cpp)
  add_executable(${layer}_test ${sources})
  set_target_properties(${layer}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(${layer}_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(${layer}_test PRIVATE ROZEN_VECTORS="${CMAKE_CURRENT_SOURCE_DIR}/vectors")
  target_link_libraries(${layer}_test PRIVATE
    rozen GTest::gtest_main rapidcheck nlohmann_json::nlohmann_json ${ARGN})
  add_test(NAME ${layer} COMMAND ${layer}_test --gtest_brief=1)
  set_tests_properties(${layer} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  add_dependencies(tests ${layer}_test)
endfunction()

foreach(layer types cdr text wire transport graph params tf bag)
  rozen_test(${layer})
endforeach()

rozen_generate(awkward_types FOLDERS codegen/interfaces DISTRO jazzy)
rozen_generate(older_types FOLDERS codegen/older NAMESPACE robot::old DISTRO humble)
rozen_test(codegen rozen_codegen awkward_types older_types)
target_compile_options(codegen_test PRIVATE -Werror -Wconversion)

rozen_generate(robot_types FOLDERS node/interfaces DISTRO jazzy)
rozen_test(node robot_types)

rozen_test(c)
add_executable(c_node ${PROJECT_SOURCE_DIR}/peers/c/node.c)
target_link_libraries(c_node PRIVATE rozen)
set_target_properties(c_node PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(tests c_node)

add_subdirectory(end_to_end/programs)
add_subdirectory(interop)
add_subdirectory(stress)

add_subdirectory(cdr/random_types)

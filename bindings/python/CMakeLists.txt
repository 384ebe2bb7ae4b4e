find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -I -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(rozen_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(rozen_python PRIVATE src ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rozen_python PRIVATE rozen fmt::fmt-header-only)

# build/python is the package as it would be installed, with its Python files linked from here.
set(package ${PROJECT_BINARY_DIR}/python/rozen)
set_target_properties(rozen_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/rozen rozen/*)
foreach(file IN LISTS files)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rozen/${file} ${package}/${file} SYMBOLIC)
endforeach()

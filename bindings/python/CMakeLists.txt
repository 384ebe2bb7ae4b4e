find_package(Python 3.15 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(rozen_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(rozen_python PRIVATE src ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rozen_python PRIVATE rozen fmt::fmt-header-only Python::NumPy)

# build/python is the package as it would be installed, with its Python files linked from here.
set(package ${PROJECT_BINARY_DIR}/python/rozen)
set_target_properties(rozen_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/rozen
  rozen/*.py rozen/*.pyi rozen/py.typed)
file(GLOB_RECURSE built ${package}/*)
foreach(path IN LISTS built)
  if(IS_SYMLINK ${path})
    file(REMOVE ${path})  # Its source may be gone.
  endif()
endforeach()
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH folder)
  file(MAKE_DIRECTORY ${package}/${folder})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rozen/${file} ${package}/${file} SYMBOLIC)
endforeach()

# The module fits one version of Python, which `./run exec` puts before the user's.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/bin)
foreach(name python python3)
  file(CREATE_LINK ${Python_EXECUTABLE} ${PROJECT_BINARY_DIR}/python/bin/${name} SYMBOLIC)
endforeach()

add_custom_command(
  OUTPUT stubs.stamp
  COMMAND rozen_standard_types_generator python ${PROJECT_BINARY_DIR}/python
  COMMAND ${CMAKE_COMMAND} -E touch stubs.stamp
  DEPENDS rozen_standard_types_generator
  COMMENT "Generating the stubs of the standard types"
  VERBATIM)
add_custom_target(rozen_python_stubs DEPENDS stubs.stamp)
add_dependencies(rozen_python rozen_python_stubs)

# With this component, the prefix of an install is the package's folder.
set_target_properties(rozen_python PROPERTIES INSTALL_RPATH $ORIGIN/${CMAKE_INSTALL_LIBDIR})
install(TARGETS rozen_python DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY rozen/ DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${package}/msgs DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
  FILES_MATCHING PATTERN *.pyi PATTERN __pycache__ EXCLUDE)

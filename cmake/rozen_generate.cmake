# rozen_generate(TARGET [FOLDERS DIR...] [PACKAGES NAME...] [NAMESPACE NAME] [DISTRO NAME])
#
# Adds TARGET, an interface library with the C++ types of PACKAGES and of what they depend on.
# FOLDERS hold the definitions; without PACKAGES, every package in them is generated.
function(rozen_generate target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE;DISTRO" "FOLDERS;PACKAGES")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_FOLDERS OR arg_PACKAGES))
    message(FATAL_ERROR "rozen_generate(${target}) takes FOLDERS or PACKAGES, or both, and "
      "optionally NAMESPACE and DISTRO")
  endif()

  set(out ${CMAKE_CURRENT_BINARY_DIR}/generated/${target})
  set(options "")
  set(definitions "")
  foreach(folder IN LISTS arg_FOLDERS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND options --interfaces ${folder})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS
      ${folder}/*.msg ${folder}/*.srv ${folder}/*.action ${folder}/*.idl ${folder}/package.xml)
    list(APPEND definitions ${files})
  endforeach()
  if(arg_NAMESPACE)
    list(APPEND options --namespace ${arg_NAMESPACE})
  endif()
  if(arg_DISTRO)
    list(APPEND options --distro ${arg_DISTRO})
  endif()

  set(stamp ${out}/stamp.hpp)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND rozen::cli gen ${arg_PACKAGES} --lang cpp --out ${out} ${options}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS rozen::cli ${definitions}
    COMMENT "Generating the types of ${target}"
    VERBATIM)

  add_library(${target} INTERFACE ${stamp})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${out}>)
  # The build tool cannot know the headers' names. Including the empty stamp tells it instead to
  # recompile, in the same run, what uses them.
  target_compile_options(${target} INTERFACE
    $<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:CXX>:-include${stamp}>>)
  target_link_libraries(${target} INTERFACE rozen::rozen)
endfunction()

# Embeds interfaces/ and the generator's templates, and generates the standard types' headers.

# Writes NAME.inc for TARGET to include: `{"stem", "text"},` for each file.
function(rozen_embed target name)
  set(entries "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path STEM stem)
    file(READ ${path} text)
    string(APPEND entries "{\"${stem}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.inc CONTENT "@entries@" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded)
endfunction()

file(GLOB packages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/interfaces/*.txt)
rozen_embed(rozen_types interfaces ${packages})

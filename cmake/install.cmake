# An install carries the libraries that it needs, in lib/rozen, and can be moved as a whole.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rozen)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(rozen PROPERTIES INSTALL_RPATH $ORIGIN/rozen)
set_target_properties(rozen_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/rozen")

install(TARGETS rozen EXPORT rozen_targets RUNTIME_DEPENDENCY_SET carried)
install(TARGETS rozen_cli EXPORT rozen_targets RUNTIME_DEPENDENCY_SET carried)
install(IMPORTED_RUNTIME_ARTIFACTS rozen_sqlite_library RUNTIME_DEPENDENCY_SET carried
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/rozen)
install(RUNTIME_DEPENDENCY_SET carried DESTINATION ${CMAKE_INSTALL_LIBDIR}/rozen
  PRE_INCLUDE_REGEXES "^lib(zenohc|yaml-0|md|zstd|lz4|deflate|icu[a-z0-9]+|turbojpeg|png16|z|ftxui-[a-z]+)\\."
  PRE_EXCLUDE_REGEXES ".*")
install(DIRECTORY include/rozen ${PROJECT_BINARY_DIR}/generated/rozen TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)

install(EXPORT rozen_targets NAMESPACE rozen:: FILE rozen-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(rozen-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/rozen-config.cmake cmake/rozen_generate.cmake
  ${PROJECT_BINARY_DIR}/rozen-config-version.cmake
  DESTINATION ${package_dir})

# The build tree is a package too, which `./run exec` puts on the path.
export(EXPORT rozen_targets NAMESPACE rozen:: FILE rozen-targets.cmake)
configure_file(cmake/rozen-config.cmake rozen-config.cmake COPYONLY)
configure_file(cmake/rozen_generate.cmake rozen_generate.cmake COPYONLY)

set(pc_libdir ${PROJECT_BINARY_DIR}/lib)
set(pc_includedir ${PROJECT_SOURCE_DIR}/include)
set(pc_more_flags -I${PROJECT_BINARY_DIR}/generated)
set(pc_program ${PROJECT_BINARY_DIR}/bin/rozen)
set(pc_bindings ${PROJECT_SOURCE_DIR}/bindings)
configure_file(cmake/rozen.pc.in lib/pkgconfig/rozen.pc @ONLY)

file(RELATIVE_PATH lib_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix "\${pcfiledir}/../${lib_to_prefix}")
set(pc_libdir "\${pcfiledir}/..")
set(pc_includedir ${prefix}/${CMAKE_INSTALL_INCLUDEDIR})
set(pc_more_flags "")
set(pc_program ${prefix}/${CMAKE_INSTALL_BINDIR}/rozen)
set(pc_bindings ${prefix}/${CMAKE_INSTALL_DATADIR}/rozen)
configure_file(cmake/rozen.pc.in rozen.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/rozen.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

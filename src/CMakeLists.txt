# One object library a folder. A layer may include only those above it in this file.
function(rozen_layer name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(rozen_${name} OBJECT ${sources})
  set_target_properties(rozen_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(rozen_${name} PRIVATE -fno-semantic-interposition)
  target_include_directories(rozen_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(rozen_${name} PRIVATE fmt::fmt-header-only ${ARGN})
endfunction()

rozen_layer(support)
rozen_layer(types PkgConfig::md)
rozen_layer(codegen pantor::inja nlohmann_json::nlohmann_json)
rozen_layer(cdr)
rozen_layer(text PkgConfig::yaml nlohmann_json::nlohmann_json)
rozen_layer(wire rozen_xxhash)
rozen_layer(transport zenohc::lib nlohmann_json::nlohmann_json)
rozen_layer(graph)
rozen_layer(endpoint)
rozen_layer(params PkgConfig::yaml)
rozen_layer(node)
rozen_layer(inspect)

add_library(rozen SHARED)
add_library(rozen::rozen ALIAS rozen)
set_target_properties(rozen PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_compile_features(rozen PUBLIC cxx_std_20)
target_link_options(rozen PRIVATE LINKER:-Bsymbolic-functions LINKER:--no-undefined)
target_include_directories(rozen PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
foreach(layer support types cdr text wire transport graph endpoint params node inspect)
  target_link_libraries(rozen PRIVATE rozen_${layer})
endforeach()

include(${PROJECT_SOURCE_DIR}/cmake/standard_types.cmake)

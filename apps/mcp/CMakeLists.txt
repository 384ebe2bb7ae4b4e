file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rozen_mcp OBJECT ${sources})
target_include_directories(rozen_mcp PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(rozen_mcp PRIVATE rozen rozen_picture fmt::fmt-header-only nlohmann_json::nlohmann_json)
target_compile_definitions(rozen_mcp PRIVATE JSON_USE_IMPLICIT_CONVERSIONS=0 JSON_NO_IO)
# nlohmann_json is slow to optimise. Its parser and printer are compiled once, in json.cpp.
target_compile_options(rozen_mcp PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(revision.cpp PROPERTIES COMPILE_DEFINITIONS ROZEN_VERSION="${PROJECT_VERSION}")

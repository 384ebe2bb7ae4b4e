rozen_generate(lyrical_types PACKAGES lifecycle_msgs NAMESPACE lyrical DISTRO lyrical)
rozen_test_program(rozen_whole_node)
target_link_libraries(rozen_whole_node PRIVATE lyrical_types)
target_include_directories(rozen_whole_node PRIVATE
  ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/peers/common)

rozen_test_program(rozen_whole_node)
target_include_directories(rozen_whole_node PRIVATE
  ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/peers/common)

# Gives the library `rozen::rozen` and the program `rozen::cli`.
include(${CMAKE_CURRENT_LIST_DIR}/rozen-targets.cmake)

# Gives the library `rozen::rozen`, the program `rozen::cli` and the function `rozen_generate`.
include(${CMAKE_CURRENT_LIST_DIR}/rozen-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/rozen_generate.cmake)

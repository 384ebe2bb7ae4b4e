# A build by pip installs the pinned libraries into its build folder, as `./run` does into .deps/.
find_package(Python 3.15 REQUIRED COMPONENTS Interpreter)
set(libraries ${PROJECT_BINARY_DIR}/libraries)
execute_process(
  COMMAND ${Python_EXECUTABLE} tools/install_dependencies.py environment.yml ${libraries}
    libzenohc cli11 fmt ftxui inja libdeflate libjpeg-turbo libmd libpng libsqlite lz4-c
    nlohmann_json pkg-config xxhash yaml zstd
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND_ERROR_IS_FATAL ANY)
list(PREPEND CMAKE_PREFIX_PATH ${libraries})

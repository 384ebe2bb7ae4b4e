// Runs at build time, to write the headers of the standard types into the folder that it is given.

#include <cstdio>

#include "codegen/generate.hpp"
#include "types/standard.hpp"

int main(int argc, char** argv) {
  using namespace rozen;
  if (argc != 2) {
    std::fputs("Usage: rozen_standard_types_generator FOLDER\n", stderr);
    return 2;
  }
  const Registry registry({.use_environment = false});
  for (const auto& file : codegen::generate(registry, standard_interfaces(Distro::Jazzy), {})) {
    codegen::write_file(argv[1], file);
  }
}

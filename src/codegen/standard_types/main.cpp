// Runs at build time, to write the code of the standard types.

#include <cstdio>

#include "codegen/generate.hpp"
#include "types/standard.hpp"

int main(int argc, char** argv) {
  using namespace rozen;
  if (argc != 3) {
    std::fputs("Usage: rozen_standard_types_generator LANGUAGE FOLDER\n", stderr);
    return 2;
  }
  const Registry registry({.use_environment = false});
  for (const auto& file :
       codegen::generate(registry, standard_interfaces(Distro::Jazzy), {.language = argv[1]})) {
    codegen::write_file(argv[2], file);
  }
}

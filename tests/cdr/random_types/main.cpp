// Runs at build time: draws random types, and writes their definitions, their generated headers and
// `random_types.hpp`, which lists them, into the folder that it is given.

#include <filesystem>

#include "cdr/random_messages.hpp"
#include "codegen/generate.hpp"

int main(int argc, char** argv) {
  using namespace rozen;
  if (argc != 2) return 2;
  const std::string folder = argv[1];
  std::filesystem::remove_all(folder + "/random_msgs");

  std::vector<std::string> names;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const TypePtr top = test::RandomMessages(seed).type(/*with_idl_kinds=*/false);
    names.push_back(top->name);
    std::vector<TypePtr> types = nested_types(*top);
    types.push_back(top);
    for (const TypePtr& type : types) {
      const std::string text = concatenated_definition(*type);
      codegen::write_file(folder, {type->name + ".msg", text.substr(0, text.find("=====")) + "\n"});
    }
  }

  std::string index = "#pragma once\n#include <tuple>\n";
  for (const auto& file : codegen::generate(Registry({.folders = {folder}}), names, {})) {
    codegen::write_file(folder, file);
    index += "#include <" + file.path + ">\n";
  }
  index += "namespace rozen::random_msgs::msg {\nusing All = std::tuple<";
  for (const std::string& name : names) index += name.substr(name.rfind('/') + 1) + ",";
  index.back() = '>';
  // Always written anew, which tells the build tool that any of the headers may have changed.
  std::filesystem::remove(folder + "/random_types.hpp");
  codegen::write_file(folder, {"random_types.hpp", index + ";\n}\n"});
}

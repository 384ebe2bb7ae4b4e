#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <set>
#include <sstream>

#include "codegen/generate.hpp"
#include "commands.hpp"
#include "endpoint/settings.hpp"
#include "output.hpp"
#include "support/report.hpp"

namespace rozen::cli {
namespace {

struct Arguments {
  codegen::Options options;
  std::string out;
  std::vector<std::string> subjects;
};

/// The interfaces to generate. A broken one does not hold back the others.
struct Selection {
  std::vector<std::string> names;
  std::set<std::string> errors;

  void add(const Registry& registry, const std::vector<std::string>& interfaces) {
    for (const std::string& name : interfaces) {
      try {
        names.push_back(registry.get(name)->name);
      } catch (const Error& error) {
        errors.emplace(error.what());
      }
    }
  }
};

Selection select_named(const Registry& registry, const std::vector<std::string>& subjects) {
  Selection selection;
  for (const std::string& subject : subjects) {
    const bool is_type = subject.find_first_of("/:") != std::string::npos;
    selection.add(registry, is_type ? std::vector{subject} : registry.interfaces(subject));
  }
  return selection;
}

/// All that the folders hold; if they hold nothing and none was named, the standard types.
Selection select_all(const Registry& registry, bool folders_named) {
  Selection all;
  all.add(registry, registry.interfaces());
  Selection own = all;
  std::erase_if(own.names,
                [&](const std::string& name) { return registry.definition(name)->path.empty(); });
  if (!own.names.empty() || !own.errors.empty()) return own;
  if (folders_named)
    fail(ErrorCode::UnknownType, "the folders of --interfaces hold no definitions");
  return all;
}

std::string go_import_path(const std::string& out) {
  namespace fs = std::filesystem;
  const fs::path folder = (fs::absolute(out) / "").lexically_normal().parent_path();
  for (fs::path root = folder; root != root.root_path(); root = root.parent_path()) {
    std::ifstream manifest(root / "go.mod");
    for (std::string line; std::getline(manifest, line);) {
      std::istringstream words(line);
      if (std::string keyword, module;
          words >> keyword >> std::quoted(module) && keyword == "module")
        return root == folder ? module : module + '/' + folder.lexically_relative(root).string();
    }
  }
  warn("{} is in no Go module, so its packages import each other under '{}'; see --namespace", out,
       folder.filename().string());
  return folder.filename();
}

Exit generate(Arguments arguments, const Common& common) {
  if (arguments.options.language == "go" && arguments.options.name_space.empty())
    arguments.options.name_space = go_import_path(arguments.out);
  const Registry registry(endpoint::registry_options_of(common.options));
  const Selection selection = arguments.subjects.empty()
                                  ? select_all(registry, !common.options.interfaces.empty())
                                  : select_named(registry, arguments.subjects);
  const auto files = codegen::generate(registry, selection.names, arguments.options);
  std::size_t written = 0;
  for (const codegen::File& file : files) {
    const bool changed = codegen::write_file(arguments.out, file);
    written += changed ? 1 : 0;
    if (common.json) {
      print_line(formatted(R"({{"path":{},"changed":{}}})",
                           json_string(arguments.out + "/" + file.path), changed));
    }
  }
  if (!common.json) {
    print_line(
        formatted("{}: {} written, {} unchanged", arguments.out, written, files.size() - written));
  }
  for (const std::string& cause : selection.errors) print_error(cause);
  return selection.errors.empty() ? Exit::Done : Exit::Failed;
}

}  // namespace

void declare_gen(Command& root) {
  auto arguments = std::make_shared<Arguments>();
  root.verb("gen", "Generate code for types, and for those that they nest")
      .argument(
          "package", &arguments->subjects,
          "Packages or single types [all in the folders of definitions, or else the standard ones]")
      .choice("--lang", &arguments->options.language,
              {codegen::languages.begin(), codegen::languages.end()}, "The language [cpp]")
      .required("--out", &arguments->out, "The folder to write into")
      .argument("--namespace", &arguments->options.name_space,
                "In C++, lets two layouts of a package share a program [rozen]. In Go, the import "
                "path of --out [by its go.mod]")
      .example("rozen gen --lang cpp --out generated --interfaces ~/robot_ws my_msgs")
      .runs([arguments](const Common& common) { return generate(*arguments, common); });
}

}  // namespace rozen::cli

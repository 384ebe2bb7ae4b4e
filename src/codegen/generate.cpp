#include "codegen/generate.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "codegen/cpp.hpp"
#include "codegen/go.hpp"
#include "codegen/python.hpp"
#include "codegen/rust.hpp"
#include "support/report.hpp"
#include "types/names.hpp"

namespace rozen::codegen {

namespace {

using Interfaces = std::map<std::string, TypePtr, std::less<>>;

void add_with_nested(const Registry& registry, TypePtr type, Interfaces& needed) {
  const std::string_view interface = interface_of(type->name);
  if (needed.contains(interface)) return;
  if (interface != type->name) type = registry.get(interface);
  needed.emplace(type->name, type);
  for (const TypePtr& nested : nested_types(*type)) add_with_nested(registry, nested, needed);
}

/// Except in C++, a module holds a whole package. Those that rozen comes with are not repeated.
void take_whole_packages(const Registry& registry, std::span<const std::string> asked,
                         Interfaces& needed) {
  std::set<std::string_view> packages;
  const auto take = [&](std::string_view name) {
    const std::string_view package = parts_of(name).package;
    if (!packages.insert(package).second) return;
    for (const std::string& sibling : registry.interfaces(package)) {
      try {
        add_with_nested(registry, registry.get(sibling), needed);
      } catch (const Error& error) {
        warn("left out {}: {}", sibling, error.what());
      }
    }
  };
  for (const std::string& name : asked) take(name);
  for (std::size_t taken = 0; taken != packages.size();) {
    taken = packages.size();
    for (const auto& [name, type] : needed) {
      if (!is_built_in(*type)) take(name);
    }
  }
  std::erase_if(
      needed, [&](const auto& entry) { return !packages.contains(parts_of(entry.first).package); });
}

}  // namespace

std::vector<File> generate(const Registry& registry, std::span<const std::string> interfaces,
                           const Options& options) {
  const std::string& language = options.language;
  if (!std::ranges::contains(languages, language))
    fail(ErrorCode::InvalidArgument,
         "cannot generate '{}': the language must be cpp, python, go or rust", language);
  if ((language == "python" || language == "rust") && !options.name_space.empty())
    fail(ErrorCode::InvalidArgument, "--namespace is for cpp and go");
  Interfaces needed;
  for (const std::string& name : interfaces) add_with_nested(registry, registry.get(name), needed);
  if (language != "cpp") take_whole_packages(registry, interfaces, needed);

  std::vector<Unit> units;
  units.reserve(needed.size());
  for (const auto& [name, type] : needed) units.push_back(unit_of(type));
  const auto name_space = [&](std::string_view standard) {
    return options.name_space.empty() ? standard : options.name_space;
  };
  if (language == "python") return generate_python(units);
  if (language == "go") return generate_go(units, name_space(standard_go_path));
  if (language == "rust") return generate_rust(units);
  return generate_cpp(units, name_space(default_namespace));
}

bool write_file(const std::string& folder, const File& file) {
  const auto path = std::filesystem::path(folder) / file.path;
  std::ifstream old_file(path);
  std::ostringstream old_text;
  old_text << old_file.rdbuf();
  if (old_file.is_open() && old_text.view() == file.text) return false;

  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (!error && !(std::ofstream(path) << file.text << std::flush)) {
    error = std::error_code(errno, std::generic_category());
  }
  if (error) fail(ErrorCode::Transport, "cannot write {}: {}", path.string(), error.message());
  return true;
}

}  // namespace rozen::codegen

#include "codegen/generate.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "codegen/cpp.hpp"
#include "codegen/python.hpp"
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

/// A Python module holds a whole package's types, and would hide the one that rozen comes with.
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
  const bool is_python = options.language == "python";
  if (!is_python && options.language != "cpp") {
    fail(ErrorCode::InvalidArgument, "cannot generate '{}': the language must be cpp or python",
         options.language);
  }
  if (is_python && options.name_space != default_namespace)
    fail(ErrorCode::InvalidArgument, "Python's types have no namespace but rozen.msgs");
  Interfaces needed;
  for (const std::string& name : interfaces) add_with_nested(registry, registry.get(name), needed);
  if (is_python) take_whole_packages(registry, interfaces, needed);

  std::vector<Unit> units;
  units.reserve(needed.size());
  for (const auto& [name, type] : needed) units.push_back(unit_of(type));
  return is_python ? generate_python(units) : generate_cpp(units, options.name_space);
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

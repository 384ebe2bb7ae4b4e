#include "codegen/generate.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "codegen/cpp.hpp"
#include "support/report.hpp"
#include "types/names.hpp"

namespace rozen::codegen {

std::vector<File> generate(const Registry& registry, std::span<const std::string> interfaces,
                           const Options& options) {
  if (options.language != "cpp") {
    fail(ErrorCode::InvalidArgument, "cannot generate '{}': the language must be cpp",
         options.language);
  }
  std::map<std::string, TypePtr, std::less<>> needed;
  std::vector<TypePtr> pending;
  for (const std::string& name : interfaces) pending.push_back(registry.get(name));
  while (!pending.empty()) {
    TypePtr type = std::move(pending.back());
    pending.pop_back();
    const std::string_view interface = interface_of(type->name);
    if (needed.contains(interface)) continue;
    if (interface != type->name) type = registry.get(interface);
    for (TypePtr& nested : nested_types(*type)) pending.push_back(std::move(nested));
    needed.emplace(type->name, type);
  }

  std::vector<Unit> units;
  units.reserve(needed.size());
  for (const auto& [name, type] : needed) units.push_back(unit_of(type));
  return generate_cpp(units, options.name_space);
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

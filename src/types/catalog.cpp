#include "types/catalog.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "types/idl_parser.hpp"
#include "types/msg_parser.hpp"
#include "types/names.hpp"
#include "types/source_text.hpp"
#include "types/standard.hpp"

namespace rozen {

std::vector<Package*> packages_with(Folder& folder, std::string_view interface) {
  std::vector<Package*> packages;
  for (auto [entry, end] = folder.packages().equal_range(parts_of(interface).package); entry != end;
       ++entry) {
    if (entry->second.files().contains(interface)) packages.push_back(&entry->second);
  }
  return packages;
}

Catalog::Catalog(Sources sources, const Limits& limits)
    : sources_(std::move(sources)),
      limits_(limits),
      linker_(limits, [this](std::string_view interface) { return load(interface); }) {}

const std::string* Catalog::file_in(std::span<Folder* const> folders, std::string_view interface) {
  Package* best = nullptr;
  const auto shared_with_near = [&](const Package* package) {
    const std::string path = package->path() + "/";
    return std::ranges::mismatch(path, sources_.near).in1 - path.begin();
  };
  for (Folder* folder : folders) {
    const auto copies = packages_with(*folder, interface);
    for (Package* copy : copies) {
      if (best == nullptr || shared_with_near(copy) > shared_with_near(best)) best = copy;
    }
    if (best == nullptr || !sources_.near.empty()) continue;
    if (copies.size() > 1 && reported_copies_.insert(best).second) {
      warn("{} has two packages {}: {} comes before {}", folder->path(),
           parts_of(interface).package, best->path(), copies[1]->path());
    }
    break;
  }
  return best == nullptr ? nullptr : &best->files().find(interface)->second;
}

std::optional<Definition> Catalog::definition(std::string_view interface) {
  const std::string* path = file_in(sources_.first, interface);
  if (path == nullptr) {
    if (auto text = standard_text(interface, sources_.distro)) {
      return Definition{std::move(*text), std::string(parts_of(interface).category)};
    }
    path = file_in(sources_.last, interface);
  }
  if (path == nullptr) return std::nullopt;
  return Definition{read_text(*path, limits_), path->substr(path->rfind('.') + 1), *path};
}

Declarations Catalog::load(std::string_view interface) {
  if (const auto known = broken_.find(interface); known != broken_.end())
    throw Error(known->second);
  try {
    const auto file = definition(interface);
    if (!file) return {};
    const SourceText source{file->text, file->path.empty() ? interface : file->path};
    return file->encoding == "idl" ? parse_idl(interface, source)
                                   : parse_interface(interface, source);
  } catch (const Error& error) {
    broken_.emplace(interface, error);
    throw;
  }
}

std::set<std::string> Catalog::interfaces(std::string_view package) {
  std::set<std::string> names;
  for (std::string& name : standard_interfaces(sources_.distro)) {
    if (package.empty() || parts_of(name).package == package) names.insert(std::move(name));
  }
  for (const auto* folders : {&sources_.first, &sources_.last}) {
    for (Folder* folder : *folders) {
      for (auto& [package_name, copy] : folder->packages()) {
        if (!package.empty() && package_name != package) continue;
        for (const auto& [name, path] : copy.files()) names.insert(name);
      }
    }
  }
  return names;
}

}  // namespace rozen

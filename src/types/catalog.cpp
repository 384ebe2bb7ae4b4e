#include "types/catalog.hpp"

#include <algorithm>

#include "support/report.hpp"
#include "types/adapt.hpp"
#include "types/idl_parser.hpp"
#include "types/installation.hpp"
#include "types/msg_parser.hpp"
#include "types/names.hpp"
#include "types/source_text.hpp"
#include "types/standard.hpp"

namespace rozen {
namespace {

void refuse_wchar(const Declarations& declarations) {
  for (const Declaration& declaration : declarations) {
    for (const DeclaredField& declared : declaration.fields) {
      check_fit_for_humble(declared.field, formatted("{}", declared.place));
    }
  }
}

}  // namespace

std::vector<Package*> packages_with(Folder& folder, std::string_view interface) {
  std::vector<Package*> packages;
  for (Package& copy : folder.copies_of(parts_of(interface).package)) {
    if (copy.files().contains(interface)) packages.push_back(&copy);
  }
  return packages;
}

Catalog::Catalog(Sources sources, const Limits& limits)
    : sources_(std::move(sources)),
      limits_(limits),
      linker_(limits, [this](std::string_view interface) { return load(interface); }) {}

bool Catalog::may_read(const Package& package) {
  if (!sources_.for_humble_keys) return true;
  const auto [known, is_new] = readable_.try_emplace(&package);
  if (is_new) {
    known->second = may_read_for_humble(package.path(), distro_of_package(package.path()));
  }
  return known->second;
}

const std::string* Catalog::file_in(std::span<Folder* const> folders, std::string_view interface) {
  Package* best = nullptr;
  const auto shared_with_near = [&](const Package* package) {
    const std::string path = package->path() + "/";
    return std::ranges::mismatch(path, sources_.near).in1 - path.begin();
  };
  for (Folder* folder : folders) {
    auto copies = packages_with(*folder, interface);
    std::erase_if(copies, [&](const Package* copy) { return !may_read(*copy); });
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
    Declarations declarations =
        file->encoding == "idl" ? parse_idl(interface, source) : parse_interface(interface, source);
    if (sources_.for_humble_keys) refuse_wchar(declarations);
    return declarations;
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
      for (const std::string& package_name : folder->package_names()) {
        if (!package.empty() && package_name != package) continue;
        for (Package& copy : folder->copies_of(package_name)) {
          if (copy.files().empty() || !may_read(copy)) continue;
          for (const auto& [name, path] : copy.files()) names.insert(name);
        }
      }
    }
  }
  return names;
}

}  // namespace rozen

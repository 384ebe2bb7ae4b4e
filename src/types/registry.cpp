#include "rozen/registry.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/catalog.hpp"
#include "types/hash.hpp"
#include "types/installation.hpp"
#include "types/names.hpp"
#include "types/search_path.hpp"
#include "types/standard.hpp"

namespace rozen {
namespace {

constexpr std::string_view add_a_folder =
    "Add a folder of definitions with --interfaces or ROZEN_INTERFACE_PATH";

bool is_of_another_distro(const Folder& folder, Distro distro) {
  return !folder.distro.empty() && folder.distro != to_string(distro);
}

/// With no hash to check a layout by, a sourced prefix must be known to be Humble's.
bool is_safe_on_humble(const Folder& folder) {
  return !is_of_another_distro(folder, Distro::Humble) &&
         (folder.given() || !folder.distro.empty());
}

/// A type that is called the same, in another package or category, beats any spelling.
std::string nearest_type(const std::string& name, const std::set<std::string>& known) {
  std::vector<std::string> candidates(known.begin(), known.end());
  const auto is_namesake = [&](const auto& other) {
    return parts_of(other).type == parts_of(name).type;
  };
  if (std::ranges::any_of(known, is_namesake)) std::erase_if(candidates, std::not_fn(is_namesake));
  return nearest(name, candidates);
}

}  // namespace

// What it remembers is bounded by the files on disk and by `add`, whatever `find` is asked.
struct Registry::State {
  explicit State(const RegistryOptions& options)
      : distro(options.distro), limits(options.limits), folders(search_path(options)) {}

  /// What a node on that distro would be built with.
  Catalog& catalog_of(Distro wanted) {
    if (const auto known = by_distro.find(wanted); known != by_distro.end()) return known->second;
    Sources sources{.distro = wanted, .for_humble_keys = wanted == Distro::Humble};
    for (Folder& folder : folders) {
      if (sources.for_humble_keys &&
          !(folder.given() ? may_read_for_humble(folder.path(), folder.distro)
                           : is_safe_on_humble(folder)))
        continue;
      const bool yields = !folder.given() && is_of_another_distro(folder, wanted);
      (yields ? sources.last : sources.first).push_back(&folder);
    }
    return by_distro.try_emplace(wanted, std::move(sources), limits).first->second;
  }

  /// The standard types of a distro alone, or under the packages that are nearest to `favourite`.
  Catalog& alternative(Distro wanted, const Package* favourite) {
    Sources sources{.distro = wanted};
    if (favourite != nullptr) {
      sources.near = favourite->path() + "/";
      for (Folder& folder : folders) {
        const bool yields =
            is_of_another_distro(folder, wanted) && !sources.near.starts_with(folder.path() + "/");
        (yields ? sources.last : sources.first).push_back(&folder);
      }
    }
    return alternatives.try_emplace({wanted, favourite}, std::move(sources), limits).first->second;
  }

  /// Null if the type is broken, which is said once if `report` is set.
  TypePtr try_link(Catalog& catalog, std::string_view name, bool report = true) {
    try {
      return catalog.link(name);
    } catch (const Error& error) {
      if (report && warnings.emplace(error.what()).second) warn("{}", error.what());
      return nullptr;
    }
  }

  /// Tries the standard types, which need no look at any folder, and then on each distro each copy
  /// of the type's package and of those that it nests.
  TypePtr search(const std::string& name, std::string_view hash) {
    std::vector<TypePtr> tried;
    const auto matches = [&](Catalog& catalog, bool report) {
      TypePtr type = try_link(catalog, name, report);
      if (type) tried.push_back(type);
      return type && type->hash == hash;
    };
    const auto matches_on_any_distro = [&](const Package* favourite) {
      return std::ranges::any_of(distros_in_order(), [&](Distro other) {
        return matches(alternative(other, favourite), other == distro);
      });
    };
    if (matches_on_any_distro(nullptr) || matches(catalog_of(distro), true)) return tried.back();

    std::set<const Package*> favoured;
    const auto matches_with_a_copy_of = [&](const std::string& type) {
      return std::ranges::any_of(folders, [&](Folder& folder) {
        return std::ranges::any_of(packages_with(folder, interface_of(type)), [&](Package* copy) {
          return favoured.insert(copy).second && matches_on_any_distro(copy);
        });
      });
    };
    if (matches_with_a_copy_of(name)) return tried.back();
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t i = 0; i < tried.size(); ++i) {
      for (const TypePtr& nested : nested_types(*tried[i])) {
        if (matches_with_a_copy_of(nested->name)) return tried.back();
      }
    }
    return nullptr;
  }

  /// The registry's own first: layouts with one hash may still differ in constants and defaults.
  std::array<Distro, all_distros.size()> distros_in_order() const {
    auto distros = all_distros;
    std::swap(distros[0], distros.at(static_cast<std::size_t>(distro)));
    return distros;
  }

  std::string remedy_for_unknown(const std::string& name) {
    for (const Distro other : all_distros) {
      if (standard_type(name, other)) {
        return formatted("{} does not have it, though {} does", to_string(distro),
                         to_string(other));
      }
    }
    for (Folder& folder : folders) {
      if (distro == Distro::Humble && !is_safe_on_humble(folder) &&
          !packages_with(folder, interface_of(name)).empty()) {
        return formatted(
            "{} has it, but is not known to be Humble's. Name the robot's own "
            "definitions with --interfaces",
            folder.path());
      }
    }
    return formatted("the nearest known one is {}. {}",
                     nearest_type(name, catalog_of(distro).interfaces({})), add_a_folder);
  }

  const Distro distro;
  const Limits limits;
  std::mutex mutex;
  std::vector<Folder> folders;
  std::map<Distro, Catalog> by_distro;
  std::map<std::pair<Distro, const Package*>, Catalog> alternatives;
  std::map<std::string, TypePtr, std::less<>> added_by_hash;
  std::set<std::string> warnings;
};

Registry::Registry(const RegistryOptions& options) : state_(std::make_shared<State>(options)) {}

TypePtr Registry::get(std::string_view name) const {
  const std::string canonical = canonical_type_name(name);
  const std::lock_guard lock(state_->mutex);
  Catalog& catalog = state_->catalog_of(state_->distro);
  if (TypePtr type = catalog.link(canonical)) return type;
  // `pkg/T` is a message if there is one, and otherwise the service or action.
  if (const NameParts parts = parts_of(canonical); std::ranges::count(name, '/') == 1) {
    for (const char* category : {"srv", "action"}) {
      if (TypePtr type = catalog.link(formatted("{}/{}/{}", parts.package, category, parts.type))) {
        return type;
      }
    }
  }
  fail(ErrorCode::UnknownType, "unknown type {}: {}", canonical,
       state_->remedy_for_unknown(canonical));
}

TypePtr Registry::find(std::string_view name, std::string_view hash) const {
  const auto canonical = try_canonical_type_name(name);
  if (!canonical) return nullptr;
  const std::lock_guard lock(state_->mutex);
  if (hash == no_type_hash) {
    return state_->try_link(state_->catalog_of(Distro::Humble), *canonical);
  }
  if (hash == unknown_type_hash)
    return state_->try_link(state_->catalog_of(state_->distro), *canonical);
  if (const auto added = state_->added_by_hash.find(hash); added != state_->added_by_hash.end()) {
    return added->second->name == *canonical ? added->second : nullptr;
  }
  return state_->search(*canonical, hash);
}

void Registry::add(const TypePtr& type) {
  const std::lock_guard lock(state_->mutex);
  state_->added_by_hash.emplace(type->hash, type);
  for (const TypePtr& nested : nested_types(*type)) {
    state_->added_by_hash.emplace(nested->hash, nested);
  }
}

std::vector<std::string> Registry::names(std::string_view package) const {
  const std::lock_guard lock(state_->mutex);
  Catalog& catalog = state_->catalog_of(state_->distro);
  std::vector<std::string> names;
  for (const std::string& interface : catalog.interfaces(package)) {
    const TypePtr type = state_->try_link(catalog, interface);
    if (!type) continue;
    names.push_back(interface);
    for (const TypePtr& nested : nested_types(*type)) {
      if (interface_of(nested->name) == interface) names.push_back(nested->name);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> Registry::interfaces(std::string_view package) const {
  const std::lock_guard lock(state_->mutex);
  Catalog& catalog = state_->catalog_of(state_->distro);
  const auto names = catalog.interfaces(package);
  if (!names.empty()) return {names.begin(), names.end()};
  std::vector<std::string> packages;
  for (const std::string& name : catalog.interfaces({}))
    packages.emplace_back(parts_of(name).package);
  packages.erase(std::ranges::unique(packages).begin(), packages.end());
  fail(ErrorCode::UnknownType, "no package {} has types: the nearest known one is {}. {}",
       printable(package), nearest(package, packages), add_a_folder);
}

std::optional<Definition> Registry::definition(std::string_view name) const {
  const std::string canonical = canonical_type_name(name);
  const std::lock_guard lock(state_->mutex);
  return state_->catalog_of(state_->distro).definition(canonical);
}

}  // namespace rozen

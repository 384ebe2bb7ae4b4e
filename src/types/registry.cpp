#include "rozen/registry.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "support/report.hpp"
#include "support/strings.hpp"
#include "types/linker.hpp"
#include "types/names.hpp"
#include "types/standard.hpp"

namespace rozen {

struct Registry::State {
  RegistryOptions options;
  std::mutex mutex;
  std::map<Distro, Linker> linkers;
  std::map<std::string, TypePtr, std::less<>> added;

  TypePtr link(std::string_view name, Distro distro) {
    const auto load = [=](std::string_view file) { return standard_declarations(file, distro); };
    return linkers.try_emplace(distro, options.limits, load).first->second.link(name);
  }
};

Registry::Registry(RegistryOptions options) : state_(std::make_shared<State>()) {
  state_->options = std::move(options);
}

TypePtr Registry::get(std::string_view name) const {
  const std::string canonical = canonical_type_name(name);
  {
    const std::lock_guard lock(state_->mutex);
    if (TypePtr type = state_->link(canonical, state_->options.distro)) return type;
  }
  fail(ErrorCode::UnknownType, "unknown type {}: the nearest known one is {}", canonical,
       nearest(canonical, names()));
}

TypePtr Registry::find(std::string_view name, std::string_view hash) const {
  const auto canonical = try_canonical_type_name(name);
  if (!canonical) return nullptr;
  const std::lock_guard lock(state_->mutex);
  if (hash == no_type_hash) return state_->link(*canonical, Distro::Humble);
  const auto added = state_->added.find(hash);
  if (added != state_->added.end() && added->second->name == *canonical) return added->second;
  for (const Distro distro :
       {state_->options.distro, Distro::Jazzy, Distro::Lyrical, Distro::Humble}) {
    if (TypePtr type = state_->link(*canonical, distro); type && type->hash == hash) return type;
  }
  return nullptr;
}

void Registry::add(const TypePtr& type) {
  const std::lock_guard lock(state_->mutex);
  state_->added.emplace(type->hash, type);
  for (const TypePtr& nested : nested_types(*type)) state_->added.emplace(nested->hash, nested);
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  for (const std::string& interface : standard_interfaces(state_->options.distro)) {
    for (Declaration& declaration : standard_declarations(interface, state_->options.distro)) {
      names.push_back(std::move(declaration.name));
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace rozen

#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/error.hpp"
#include "rozen/registry.hpp"
#include "types/folder.hpp"
#include "types/linker.hpp"

namespace rozen {

/// Where a catalog looks for an interface, in this order.
struct Sources {
  std::vector<Folder*> first{};
  Distro distro{};  ///< Its standard types.
  std::vector<Folder*> last{};
  /// Of several copies of a package, take the one nearest to this path; if empty, the first.
  std::string near{};
  /// No hash will check its layouts, so it takes only what is right on Humble.
  bool for_humble_keys = false;
};

/// One choice of a file for each name, and so one layout of each type. Names must be canonical.
class Catalog {
 public:
  Catalog(Sources sources, const Limits& limits);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  /// Null if there is no such type. Throws if its file, or one that it needs, is broken.
  TypePtr link(std::string_view name) { return linker_.link(name); }

  std::optional<Definition> definition(std::string_view interface);

  /// All of them, if `package` is empty.
  std::set<std::string> interfaces(std::string_view package);

 private:
  const std::string* file_in(std::span<Folder* const> folders, std::string_view interface);
  /// Says once why not.
  bool may_read(const Package& package);
  Declarations load(std::string_view interface);

  Sources sources_;
  Limits limits_;
  Linker linker_;
  std::map<std::string, Error, std::less<>> broken_;
  std::set<const Package*> reported_copies_;
  std::map<const Package*, bool> readable_;
};

/// The copies of its package in `folder` that have the interface.
std::vector<Package*> packages_with(Folder& folder, std::string_view interface);

}  // namespace rozen

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/distro.hpp"
#include "rozen/limits.hpp"
#include "rozen/type.hpp"

namespace rozen {

/// What Humble writes in keys and tokens in place of a hash.
inline constexpr std::string_view no_type_hash = "TypeHashNotSupported";

struct RegistryOptions {
  Distro distro = Distro::Jazzy;
  /// Packages, source workspaces or install prefixes. Earlier ones win, and all of them win over
  /// the embedded standard types.
  std::vector<std::string> folders{};
  /// Also read `ROZEN_INTERFACE_PATH` and then `AMENT_PREFIX_PATH`, if `folders` is empty. A prefix
  /// on the latter that is of another distro only adds to the standard types, and on Humble, where
  /// no hash would show a wrong layout, it is not read at all.
  bool use_environment = true;
  Limits limits{};
};

/// The text of a message, service or action.
struct Definition {
  std::string text;
  std::string encoding;  ///< `msg`, `srv`, `action` or `idl`.
  std::string path{};    ///< Empty for an embedded type.
};

/// Finds types by name and hash, reading definitions only when they are asked for. Thread-safe;
/// copies share their contents.
class Registry {
 public:
  /// Throws `InvalidArgument` if one of `options.folders` is not a folder.
  explicit Registry(const RegistryOptions& options = {});

  /// The layout of `name` on this registry's distro. Throws `UnknownType`, naming the nearest known
  /// type, or `BadDefinition`.
  TypePtr get(std::string_view name) const;

  /// The layout of `name` that a key with `hash` carries, from whichever distro or folder has it;
  /// null if none does. For `no_type_hash` that is Humble's layout, never another distro's.
  TypePtr find(std::string_view name, std::string_view hash) const;

  /// Makes a layout, and those that it nests, known to `find`.
  void add(const TypePtr& type);

  /// Every type that `get` can give, derived service and action types included, sorted; with a
  /// `package`, only its types. A broken file is logged as a warning and left out.
  std::vector<std::string> names(std::string_view package = {}) const;

  /// The messages, services and actions that have a file, broken or not, sorted. Reads no file.
  /// Throws `UnknownType` if the package has none.
  std::vector<std::string> interfaces(std::string_view package = {}) const;

  /// The file that `get` reads for `name`. Nothing for a derived type, or an unknown one.
  std::optional<Definition> definition(std::string_view name) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace rozen

#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transport/zenoh.hpp"

namespace rozen::transport {

enum class Role { Session, Router };

/// Zenoh's settings: rmw_zenoh's defaults or the user's file, then `ROZEN_TLS_*`, then
/// `ZENOH_CONFIG_OVERRIDE`.
class Config {
 public:
  /// The environment's file replaces the defaults, but `file` goes on top of them. Throws
  /// `InvalidArgument` if either cannot be read.
  Config(Role role, bool use_environment, const std::string& file = "");
  /// Nothing but the file.
  explicit Config(const std::string& file);
  Config(const Config& other);

  /// Throws `InvalidArgument`.
  void set(const char* key, const std::string& json);
  /// Takes bare hosts too.
  void set_endpoints(const char* key, const std::vector<std::string>& endpoints);

  // Where a setting has a value for each mode, these read the one for `mode`.
  std::vector<std::string> strings(const char* key, const char* mode) const;
  std::optional<std::int64_t> integer(const char* key, const char* mode = "") const;
  std::optional<std::string> string(const char* key) const;
  bool is_true(const char* key) const;

  /// As JSON.
  std::string get(const char* key) const;
  /// All that was `set`, as a configuration file.
  std::string text() const;

  /// Whether the user said how this session is linked, so that rozen must not choose.
  bool fixes_mode() const { return fixes_mode_; }

  /// Returns null on failure, with the reason in `last_error()`.
  SharedSession open() const;
  /// The same settings for a peer that looks for nobody, and that nobody can find.
  Config isolated() const;

 private:
  void apply_overrides(std::string_view overrides);

  Owned<z_owned_config_t> config_;
  std::vector<std::string> stated_;
  bool fixes_mode_ = false;
};

}  // namespace rozen::transport

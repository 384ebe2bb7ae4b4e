#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "transport/zenoh.hpp"

namespace rozen::transport {

enum class Role { Session, Router };

/// Zenoh's settings: rmw_zenoh's defaults or the user's file, then `ZENOH_CONFIG_OVERRIDE`.
class Config {
 public:
  /// Throws `InvalidArgument` if the file cannot be read.
  Config(Role role, bool use_environment);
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

  /// Whether the user said how this session is linked, so that rozen must not choose.
  bool fixes_mode() const { return fixes_mode_; }

  /// Returns null on failure, with the reason in `last_error()`.
  SharedSession open() const;

 private:
  std::string get(const char* key) const;
  void apply_overrides(std::string_view overrides);

  Owned<z_owned_config_t> config_;
  bool fixes_mode_ = false;
};

}  // namespace rozen::transport

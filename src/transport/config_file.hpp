#pragma once

#include <set>
#include <string>

#include "transport/zenoh.hpp"

namespace rozen::transport {

/// A Zenoh configuration as a user saved it, perhaps for a Zenoh before 1.0.
class ConfigFile {
 public:
  /// One that states nothing.
  ConfigFile();
  /// Messages call it `origin`. Throws `InvalidArgument`.
  ConfigFile(const std::string& path, std::string origin);

  /// Whether it gives a value for a key such as `listen/endpoints`. Throws for a file in YAML.
  bool states(const std::string& key) const;
  Owned<z_owned_config_t> take() { return std::move(config_); }

 private:
  void read_json5(const std::string& text);
  [[noreturn]] void refuse(std::string_view reason) const;

  std::string origin_;
  bool is_yaml_ = false;
  std::set<std::string> stated_;
  Owned<z_owned_config_t> config_;
};

}  // namespace rozen::transport

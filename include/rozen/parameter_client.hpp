#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "rozen/parameters.hpp"
#include "rozen/qos.hpp"

namespace rozen {

struct ParameterClientOptions {
  /// For each reply.
  Duration timeout = std::chrono::seconds(10);
  /// How long a call waits for the node to appear.
  Duration discovery_timeout = std::chrono::seconds(2);
};

struct SetResult {
  bool successful = false;
  std::string reason{};
};

/// The parameters of another node, of any distro. Thread-safe.
///
/// Calls wait for the reply, need no executor to spin, and fail as a `Client`'s do. Those that read
/// throw `InvalidArgument` for a name that the node has not declared.
class [[nodiscard]] ParameterClient : public Handle {
 public:
  using Handle::Handle;

  ParameterValue get(const std::string& name) const;
  template <class T>
  T get(const std::string& name) const {
    return get(name).template as<T>(name);
  }
  std::vector<ParameterValue> get_each(const std::vector<std::string>& names) const;
  /// Sorted by name, as `dump_parameters` takes them.
  std::vector<Parameter> get_all() const;
  std::vector<ParameterType> types(const std::vector<std::string>& names) const;
  std::vector<ParameterDescriptor> describe(const std::vector<std::string>& names) const;
  /// See `Parameters::list`.
  ParameterList list(const std::vector<std::string>& prefixes = {}, std::uint64_t depth = 0) const;

  /// These two throw `BadValue` with the node's reason.
  void set(const std::string& name, ParameterValue value) const;
  void set_atomically(const std::vector<Parameter>& parameters) const;
  /// Sets those that the node accepts.
  [[nodiscard]] std::vector<SetResult> set_each(const std::vector<Parameter>& parameters) const;

  /// Calls back on the executor for each change that the node publishes.
  Handle on_change(ParameterCallback callback) const;
};

}  // namespace rozen

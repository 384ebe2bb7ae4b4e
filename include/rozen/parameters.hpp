#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/handle.hpp"
#include "rozen/parameter_value.hpp"

namespace rozen {

namespace params {
class Store;
}

/// Allows `from`, `to`, and between them each `step` from `from`; with a step of 0, all between.
template <class Number, class Step = Number>
struct ParameterRange {
  Number from;
  Number to;
  Step step = 0;

  bool operator==(const ParameterRange&) const = default;
};
using IntegerRange = ParameterRange<std::int64_t, std::uint64_t>;
using DoubleRange = ParameterRange<double>;

struct ParameterDescriptor {
  std::string description{};
  /// In words, what a validator demands.
  std::string constraints{};
  /// Only an override can replace the default.
  bool read_only = false;
  /// It may take a value of any type.
  bool dynamic_typing = false;
  /// A range holds for each element of an array, too.
  std::optional<IntegerRange> integer_range{};
  std::optional<DoubleRange> double_range{};
  /// `declare` needs it only if there is no default.
  ParameterType type = ParameterType::NotSet;

  bool operator==(const ParameterDescriptor&) const = default;
};

struct ParameterList {
  std::vector<std::string> names;
  /// What comes before the last dot of those names, each once.
  std::vector<std::string> prefixes;
};

/// What changed in one step.
struct ParameterEvent {
  std::vector<Parameter> declared{};
  std::vector<Parameter> changed{};
  std::vector<Parameter> undeclared{};

  /// The new value, or null if `name` was neither declared nor changed.
  const ParameterValue* find(std::string_view name) const;
};

/// Returns the reason to refuse all of `proposed`, or nothing to accept.
using ParameterValidator =
    std::function<std::optional<std::string>(std::span<const Parameter> proposed)>;
using ParameterCallback = std::function<void(const ParameterEvent&)>;

struct ParameterOptions {
  /// These beat the arguments.
  std::vector<Parameter> overrides{};
  /// Setting an unknown name declares it, and getting one gives a value that is not set.
  bool allow_undeclared = false;
  /// Declare every override at once, with dynamic typing.
  bool declare_overrides = false;
  /// When the node first spins, warn of overrides for it that it has not declared. A lifecycle node
  /// does so once it is configured.
  bool warn_of_unused = true;
  /// Let others get and set them.
  bool services = true;
  /// Publish changes on `/parameter_events`.
  bool events = true;
};

/// A node's parameters. Copies share them. Thread-safe.
///
/// An unknown name throws `InvalidArgument`, and a value that is refused throws `BadValue`.
class Parameters {
 public:
  explicit Parameters(std::shared_ptr<params::Store> store) : store_(std::move(store)) {}

  /// Returns the value in effect: the override if there is one, else `standard`.
  ParameterValue declare(const std::string& name, ParameterValue standard,
                         ParameterDescriptor descriptor = {}) const;
  template <std::convertible_to<ParameterValue> T>
  auto declare(const std::string& name, T standard, ParameterDescriptor descriptor = {}) const {
    using Result = std::conditional_t<std::convertible_to<T, std::string_view>, std::string, T>;
    return declare(name, ParameterValue(std::move(standard)), std::move(descriptor))
        .template as<Result>(name);
  }
  void undeclare(const std::string& name) const;

  bool has(std::string_view name) const;
  ParameterValue get(std::string_view name) const;
  template <class T>
  T get(std::string_view name) const {
    return get(name).template as<T>(name);
  }
  /// As they all were at one instant.
  std::vector<ParameterValue> get_each(const std::vector<std::string>& names) const;
  ParameterDescriptor describe(std::string_view name) const;
  /// The names that equal a prefix or lie at most `depth` dots below it. No prefixes stand for the
  /// root, and a depth of 0 for any.
  ParameterList list(const std::vector<std::string>& prefixes = {}, std::uint64_t depth = 0) const;

  /// A value that is not set undeclares a parameter with dynamic typing.
  void set(const std::string& name, ParameterValue value) const;
  /// Sets all or none.
  void set_atomically(const std::vector<Parameter>& parameters) const;

  /// Asks `validator` before each later declaration or change, on the thread that makes it, and
  /// again if another change came between. It may read parameters but not change them.
  Handle validate(ParameterValidator validator) const;
  /// Calls back after each later change, in their order and one at a time, on a thread that made
  /// one. The callback may read and change parameters.
  Handle on_change(ParameterCallback callback) const;

 private:
  std::shared_ptr<params::Store> store_;
};

}  // namespace rozen

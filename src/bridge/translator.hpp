#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rozen/convert.hpp"

namespace rozen::cdr {
class Plan;
}

namespace rozen::bridge {

/// Takes one message type from one side's layout to the other's. Thread-safe.
class Translator {
 public:
  enum class Check {
    None,
    Fit,    ///< The payload holds every field.
    Exact,  ///< And nothing after them.
  };

  struct Rules {
    Check check = Check::None;
    /// Take a field that is retyped or seems renamed for one that is dropped and one that is added.
    bool allow_loss = false;
    /// Refuse a message that sets a field which is dropped.
    bool keep_values = false;
  };

  /// Passes everything as it is.
  Translator() = default;
  /// Throws `TypeMismatch` with the field that cannot be carried.
  Translator(const TypePtr& from, const TypePtr& to, const Rules& rules, const Limits& limits);

  /// Throws `BadPayload`, or `BadValue` if a value would be lost.
  void apply(Payload& payload) const;

  bool converts() const { return !steps_.empty(); }
  /// The paths of the fields that do not arrive, and of those that arrive with their default.
  const std::vector<std::string>& dropped() const { return dropped_; }
  const std::vector<std::string>& added() const { return added_; }

 private:
  struct ValueGuard {
    Converter restore;
    Converter normalise;
  };

  void check_size(const Payload& payload) const;

  Check check_ = Check::None;
  std::shared_ptr<const cdr::Plan> plan_;
  std::vector<Converter> steps_;
  std::optional<ValueGuard> guard_;
  std::vector<std::string> dropped_;
  std::vector<std::string> added_;
};

}  // namespace rozen::bridge

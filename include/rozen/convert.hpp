#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "rozen/payload.hpp"
#include "rozen/type.hpp"

namespace rozen {

/// Rewrites payloads from one layout to another, matching fields by name. Added fields take their
/// default, and numbers are widened where that loses nothing. Thread-safe.
class Converter {
 public:
  /// Throws `TypeMismatch`, with the field's path, for any other change.
  Converter(const TypePtr& from, const TypePtr& to);

  /// Throws `BadPayload`.
  std::vector<std::uint8_t> convert(const Payload& payload) const;

  /// The paths of the fields that `to` lacks.
  const std::vector<std::string>& dropped() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace rozen

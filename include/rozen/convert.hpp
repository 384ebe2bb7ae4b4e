#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "rozen/limits.hpp"
#include "rozen/payload.hpp"
#include "rozen/type.hpp"

namespace rozen {

namespace cdr {
class Builder;
class Reader;
}  // namespace cdr

/// Rewrites payloads from one layout to another, matching fields by name. Added fields take their
/// default, and numbers are widened where that loses nothing. Thread-safe.
class Converter {
 public:
  /// Throws `TypeMismatch`, with the field's path, for any other change.
  Converter(const TypePtr& from, const TypePtr& to, const Limits& limits = {});

  /// Throws `BadPayload`.
  std::vector<std::uint8_t> convert(const Payload& payload) const;
  /// The same for a message that is nested in another, on either side.
  void convert(cdr::Reader& reader, cdr::Builder& out) const;

  /// A type that nests another many times over has more paths than memory holds.
  static constexpr std::size_t most_dropped = 4096;

  /// The paths of the fields that `to` lacks, such as `poses[].error`; at most `most_dropped`.
  const std::vector<std::string>& dropped() const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace rozen

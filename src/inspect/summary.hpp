#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "rozen/text.hpp"

namespace rozen::inspect {

struct SummaryOptions {
  /// The part to give, such as `poses[3].pose`; empty for the whole message.
  std::string path{};
  /// Where to start, if that part is an array or a string.
  std::size_t offset = 0;
  /// A longer array is summarised, and so is a string of more than 16 times as many bytes. Both
  /// bounds shrink as far as it takes to keep within `most_bytes`.
  std::size_t most_elements = std::string::npos;
  std::size_t most_bytes = std::size_t{64} << 10;
};

/// Writes messages of one type as JSON of a bounded size. Thread-safe; copies share the compiled
/// type.
///
/// What fits is exactly what `TextCodec` writes. In place of what does not stands a marker:
///
///     {"_summary": true, "length": 360, "offset": 0, "head": [...], "min": 0.5, "max": 4.1}
///
/// Only arrays of numbers have `min` and `max`, which are over all their finite elements. A
/// string's `length` is in bytes, and its `head` is a string.
class Summariser {
 public:
  explicit Summariser(TypePtr type, const Limits& limits = {});

  /// Throws `BadPayload`, or `BadValue` for a wrong path.
  std::string to_json(const Payload& payload, const SummaryOptions& options = {}) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace rozen::inspect

#pragma once

// All that a generated message header needs.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "rozen/shared_array.hpp"

namespace rozen {

/// Describes a generated message. The generator specialises it with:
///
///     name, hash    `pkg/msg/T` and `RIHS01_...`
///     definition    the concatenated definition, defaults and constants included
///     min_size      the fewest bytes that the message takes on the wire, padding aside
///     plain_width   W if the struct is nothing but non-bool numbers of W bytes each, else 0
///     fields(m, v)  calls `v(m.field)` or `v(m.field, Bounds{...})` for each field in order, or
///                   `v.no_fields()` if there is none
template <class T>
struct Message;

template <class T>
concept GeneratedMessage = requires { Message<T>::name; };

/// The bounds of a `T[<=N]` or `string<=N` field; 0 is unbounded.
struct Bounds {
  const char* field;
  std::size_t elements;
  std::size_t characters;
};

}  // namespace rozen

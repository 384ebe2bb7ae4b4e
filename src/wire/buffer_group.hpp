#pragma once

#include "rozen/buffer_group.hpp"
#include "rozen/entity.hpp"
#include "rozen/type.hpp"

namespace rozen::wire {

/// Whether the type has an unbounded `uint8[]` or `char[]` at any depth.
bool holds_buffer(const Type& type);

/// Whether a subscription joins, given a key format that has groups. `layout` may be unknown.
bool joins_buffer_group(BufferGroup setting, const Type* layout, const Qos& qos);

/// The backends that a joined subscription announces.
std::vector<BufferBackend> group_backends();

/// Whether a buffer-aware publisher serves this subscription with the group's copy. For each other
/// one it makes a copy, and spends a sequence number.
bool is_in_buffer_group(const Entity& subscription);

/// Whether this publisher writes to buffer keys only.
bool is_buffer_aware(const Entity& publisher);

}  // namespace rozen::wire

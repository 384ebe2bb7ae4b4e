#pragma once

namespace rozen {

/// Whether a subscription joins the group to which a Lyrical publisher sends messages that hold
/// buffers, such as images. A transient-local subscription never joins.
enum class BufferGroup {
  Auto,  ///< If the type has an unbounded `uint8[]` at any depth, or its layout is unknown.
  Cpu,
  Off,
};

}  // namespace rozen

#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "rozen/qos.hpp"

namespace rozen {

/// Identifies an endpoint across the network.
using Gid = std::array<std::uint8_t, 16>;

enum class EntityKind : std::uint8_t { Node, Publisher, Subscription, Service, Client };

/// A kind of memory that a Lyrical endpoint can exchange buffers in, such as `cpu`.
struct BufferBackend {
  std::string name{};
  std::string metadata{};
  friend bool operator==(const BufferBackend&, const BufferBackend&) = default;
};

/// A node or an endpoint, as it announces itself. All its text comes from the network.
struct Entity {
  EntityKind kind = EntityKind::Node;
  std::uint32_t domain = 0;
  std::string session{};  ///< The Zenoh session's id.
  std::uint64_t node_id = 0;
  std::uint64_t id = 0;
  std::string enclave = "/";
  std::string node_namespace = "/";
  std::string node_name{};

  // Of an endpoint only.
  std::string name{};  ///< The topic or service, fully qualified.
  std::string type{};  ///< `pkg/msg/T`
  std::string hash{};
  Qos qos{};
  std::vector<BufferBackend> backends{};
  Gid gid{};

  /// The node's namespace and name, such as `/robot1/camera`.
  std::string node() const {
    return (node_namespace == "/" ? "" : node_namespace) + "/" + node_name;
  }

  friend bool operator==(const Entity&, const Entity&) = default;
};

}  // namespace rozen

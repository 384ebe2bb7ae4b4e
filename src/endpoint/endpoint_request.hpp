#pragma once

#include "endpoint/wire_type.hpp"

namespace rozen::endpoint {

/// What a node asks for when it makes an endpoint.
struct EndpointRequest {
  /// The endpoint as it will be announced, but for its id.
  Entity entity_as(EntityKind kind, const Qos& qos) const;

  std::shared_ptr<ContextCore> context;
  std::shared_ptr<Group> group;
  Entity node;
  std::string name;  ///< Fully qualified.
  WireType type;
  const Codec* codec = nullptr;  ///< Of a typed publisher or subscription.
};

}  // namespace rozen::endpoint

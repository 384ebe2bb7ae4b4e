#include "endpoint/endpoint_request.hpp"

#include "wire/qos.hpp"

namespace rozen::endpoint {

Entity EndpointRequest::entity_as(EntityKind kind, const Qos& qos) const {
  Entity entity = node;
  entity.kind = kind;
  entity.name = name;
  entity.type = type.name;
  entity.hash = type.hash;
  entity.qos = wire::actual_qos(qos, type.hash == no_type_hash ? Distro::Humble : context->distro);
  return entity;
}

}  // namespace rozen::endpoint

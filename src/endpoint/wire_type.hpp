#pragma once

#include <optional>

#include "endpoint/context_core.hpp"
#include "rozen/convert.hpp"
#include "rozen/endpoint_type.hpp"

namespace rozen::endpoint {

enum class Flow { Outward, Inward };

/// The layout of a field that nests a message. Throws `InvalidArgument` if there is none.
const TypePtr& part_of(const TypePtr& type, std::string_view field);

/// An endpoint's type as it goes on the network, and how that differs from the program's.
struct WireType {
  /// `subject` names the endpoint in errors. The context describes the type from now on.
  WireType(ContextCore& context, const EndpointType& type, const std::string& subject);

  /// For the whole type, or for one field of a service or action. Nothing if the layouts are equal.
  std::optional<Converter> converter(Flow flow, std::string_view field = {}) const;

  std::string name;
  std::string hash;
  /// Both are null if unknown.
  TypePtr layout;
  TypePtr own_layout;
  Limits limits;
};

}  // namespace rozen::endpoint

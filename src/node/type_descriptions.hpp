#pragma once

#include "endpoint/host.hpp"

namespace rozen::node {

/// `~/get_type_description`, for the types that the context uses. It needs no executor to spin.
Service serve_type_descriptions(endpoint::Host& host);

/// Asks an endpoint's node for its type, for as long as this exists. Behind a DDS bridge that node
/// is unknown, so all are asked.
class TypeFetch {
 public:
  /// Throws `UnknownType` if there is no way to ask.
  TypeFetch(endpoint::Host& host, const Entity& endpoint, Duration timeout);

  /// Calls back on the context's own thread whenever `has_ended` may have changed.
  void then(const std::function<void()>& callback) const;
  /// Whether `layout` would not wait.
  bool has_ended() const;
  /// Waits for the reply, checks it against the hash and adds it to the registry. Throws
  /// `UnknownType`.
  TypePtr layout() const;

 private:
  /// The reply that settles it; null if there is none yet.
  const Future<Payload>* last_word() const;

  const std::shared_ptr<endpoint::ContextCore> context_;
  const Entity endpoint_;
  std::vector<RawClient> clients_;
  std::vector<Future<Payload>> replies_;
};

/// See `Node::type_of`, `Node::service_type` and `Node::action_type`. Names are fully qualified.
EndpointType type_of(endpoint::Host& host, const Entity& endpoint, Duration timeout);
EndpointType service_type(endpoint::Host& host, const std::string& name, Duration timeout);
EndpointType action_type(endpoint::Host& host, const std::string& name, Duration timeout);

}  // namespace rozen::node

#pragma once

#include <optional>
#include <string>

#include "inspect/inspector.hpp"
#include "rozen/text.hpp"

// Clients whose types are those of the server, for values that are written in YAML or JSON. `type`
// may be empty if the graph knows it. Their waits spin the inspector.

namespace rozen::inspect {

class TextClient {
 public:
  TextClient(Inspector& inspector, std::string_view service, std::string_view type,
             Duration discovery_timeout);

  /// Nothing if the inspector is interrupted first. Throws as a `Client` does.
  std::optional<Payload> call(const Payload& payload, Duration timeout);

  const std::string name;
  const EndpointType type;
  const TextCodec request;
  const TextCodec response;

 private:
  Inspector& inspector_;
  RawClient client_;
};

class TextActionClient {
 public:
  TextActionClient(Inspector& inspector, std::string_view action, std::string_view type,
                   Duration discovery_timeout);

  /// False on timeout, or if the inspector is interrupted.
  bool wait_for(const FutureBase& future, Duration timeout);

  const std::string name;
  const EndpointType type;
  const TextCodec goal;
  const TextCodec result;
  const TextCodec feedback;
  RawActionClient client;

 private:
  Inspector& inspector_;
};

/// 32 hex digits, with or without a UUID's dashes. Throws `InvalidArgument`.
GoalId parse_goal_id(std::string_view text);

/// Such as `unknown goal`.
std::string_view to_string(CancelCode code);

}  // namespace rozen::inspect

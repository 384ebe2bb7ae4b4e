#pragma once

#include <stdexcept>
#include <string>

namespace rozen {

enum class ErrorCode {
  InvalidArgument,  ///< A name, option or call that is wrong in itself.
  BadDefinition,    ///< An interface file that cannot be read or makes no sense.
  UnknownType,      ///< No definition of that name, or none with that hash.
  TypeMismatch,     ///< Two layouts that do not agree.
  BadPayload,       ///< Bytes that are not a message of their type.
  BadValue,         ///< A value that does not fit its field.
  LimitExceeded,    ///< Input past one of `Limits`.
  NoRouter,
  Transport,  ///< Zenoh or the operating system refused.
  Timeout,
  NotFound,     ///< The graph has no node, topic, service or action of that name.
  NoServer,     ///< Nothing serves that name.
  ServerLost,   ///< The server went, or ended the call, without a reply.
  Refused,      ///< The server turned the request or goal down.
  UnknownGoal,  ///< The server has no goal with that id.
  Closed,       ///< The handle, or its context, was closed or moved from.
};

/// The one exception that rozen throws. `what()` names the subject and, where it can, the remedy.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace rozen

#pragma once

#include "endpoint/wire_type.hpp"
#include "rozen/action_client.hpp"
#include "wire/action_names.hpp"

namespace rozen::action {

enum class Role { Client, Server };

/// The types of an action's five endpoints, and the messages that wrap its goal, feedback and
/// result. Those three have the program's layout, and the messages the wire's. Thread-safe.
class Protocol {
 public:
  Protocol(endpoint::ContextCore& context, const EndpointType& type, const std::string& name,
           Role role);

  EndpointType type_of(const wire::ActionPart& part) const;

  // All that read throw `BadPayload`.

  /// Of a goal request, a result request or a feedback message.
  static GoalId read_id(const Payload& message);

  // A client's.
  Payload goal_request(const GoalId& id, const Payload& goal) const {
    return wrap(id, goal, goal_);
  }
  static bool read_acceptance(const Payload& response);
  static Payload result_request(const GoalId& id);
  Payload read_feedback(const Payload& message) const { return unwrap(message, feedback_); }
  static GoalStatus read_status(const Payload& response);
  GoalResult<Payload> read_result(const Payload& response) const;

  // A server's.
  Payload read_goal(const Payload& request) const { return unwrap(request, goal_); }
  static Payload goal_response(bool accepted, Time time);
  Payload feedback_message(const GoalId& id, const Payload& feedback) const {
    return wrap(id, feedback, feedback_);
  }
  Payload result_response(GoalStatus status, const std::optional<Payload>& result) const;

  bool is_humble() const { return type_.hash == no_type_hash; }

 private:
  Converter converter(std::string_view field, bool is_outward) const;
  Payload wrap(const GoalId& id, const Payload& contents, const Converter& converter) const;
  Payload unwrap(const Payload& message, const Converter& converter) const;

  const endpoint::WireType type_;
  // Needed for equal layouts too: they check what arrives, and align the result anew.
  const Converter goal_;
  const Converter feedback_;
  const Converter result_;
};

}  // namespace rozen::action

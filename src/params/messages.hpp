#pragma once

#include "rozen/parameters.hpp"
#include "rozen/rcl_interfaces/msg/parameter_descriptor.hpp"
#include "rozen/rcl_interfaces/msg/parameter_event.hpp"

// Parameters to and from the messages of rcl_interfaces, which are alike in all distros.

namespace rozen::params {

namespace msg = rcl_interfaces::msg;

inline constexpr std::string_view events_topic = "/parameter_events";
inline constexpr std::size_t queue_depth = 1000;

msg::ParameterValue to_message(const ParameterValue& value);
msg::Parameter to_message(const Parameter& parameter);
msg::ParameterDescriptor to_message(const std::string& name, const ParameterDescriptor& descriptor);
/// Without node and stamp.
msg::ParameterEvent to_message(const ParameterEvent& event);

// These throw `BadValue` for a type that ROS does not have.

ParameterType from_message(std::uint8_t type);
ParameterValue from_message(const msg::ParameterValue& value);
Parameter from_message(const msg::Parameter& parameter);
ParameterDescriptor from_message(const msg::ParameterDescriptor& descriptor);
ParameterEvent from_message(const msg::ParameterEvent& event);

template <class Elements>
auto to_messages(const Elements& elements) {
  std::vector<decltype(to_message(elements[0]))> messages;
  messages.reserve(elements.size());
  for (const auto& element : elements) messages.push_back(to_message(element));
  return messages;
}

template <class Messages>
auto from_messages(const Messages& messages) {
  std::vector<decltype(from_message(messages[0]))> elements;
  elements.reserve(messages.size());
  for (const auto& message : messages) elements.push_back(from_message(message));
  return elements;
}

}  // namespace rozen::params

#pragma once

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "interpreter.hpp"
#include "messages.hpp"
#include "rozen/node.hpp"

// Small values, between the library and the package. All of it needs the GIL.

namespace rozen::python {

using Group = std::optional<CallbackGroup>;
using PyNode = Held<Node>;
using PyHandle = Held<Handle>;

/// An endpoint's type, and the class of its messages; that is `None` for bytes.
struct Typed {
  /// For a part of a service or action, such as `Request`.
  Kept part(const char* name) const { return Kept(message_class.get().attr(name)); }

  EndpointType type;
  Kept message_class;
};

nb::list texts(const std::vector<std::string>& all);
nb::bytes bytes_of(const std::array<std::uint8_t, 16>& id);
std::int64_t nanoseconds_of(Time time);
Time time_of(std::int64_t nanoseconds);

/// An instance of the class of that name in `rozen.records`.
template <class... Fields>
nb::object record(const char* name, Fields&&... fields) {
  return nb::module_::import_("rozen.records").attr(name)(std::forward<Fields>(fields)...);
}

Qos qos_of(nb::handle qos);
BufferGroup buffer_group_of(std::string_view name);
nb::object to_python(const Qos& qos);
nb::object to_python(const Entity& entity);
nb::object to_python(const MessageInfo& info);
nb::object to_python(const SubscriptionStatistics& statistics);

/// From a dict.
std::vector<Parameter> parameters_of(nb::handle values);

/// Empty for `None`.
EventCallback event_callback(nb::handle callback);

/// The message as an instance of the class, or as bytes for `None`.
nb::object message_of(nb::handle message_class, const Payload& payload);

}  // namespace rozen::python

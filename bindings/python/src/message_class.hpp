#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cdr/value_rules.hpp"
#include "module.hpp"
#include "rozen/text.hpp"

// How message classes and their instances lie in memory.

namespace rozen::python {

struct MessageClass;

/// A field of a class.
struct Slot : cdr::Member {
  const MessageClass* nested_class = nullptr;
  nb::object name{};     ///< Interned, as `alias` is.
  nb::object alias{};    ///< `from_` for a field called `from`; else the name again.
  nb::object initial{};  ///< The default, or a tuple of its elements; null if the type states none.
};

/// What stands behind a Python class. Both live as long as the process.
struct MessageClass {
  explicit MessageClass(const TypePtr& layout);

  const Type& type() const { return *plan.type(); }
  /// Where the paths in error messages start.
  cdr::Place place() const { return {nullptr, short_name}; }

  cdr::Plan plan;
  std::string short_name;
  std::string python_name;  ///< With its module.
  std::vector<Slot> slots;
  PyTypeObject* python_type = nullptr;
  bool is_message = true;  ///< Else a service or an action, which has no instances.
  mutable std::optional<TextCodec> text;
};

/// A message. One reference for each slot follows it. Lists and arrays can be changed in place, so
/// whoever reads a value checks its type.
struct Instance {
  PyObject head;
  const MessageClass* message_class;
};

inline const MessageClass& class_behind(nb::handle message) {
  return *reinterpret_cast<Instance*>(message.ptr())->message_class;
}

inline PyObject** values_of(nb::handle message) {
  return reinterpret_cast<PyObject**>(reinterpret_cast<Instance*>(message.ptr()) + 1);
}

/// Takes a new reference from the C API, or its error.
inline nb::object own(PyObject* result) {
  if (result == nullptr) [[unlikely]]
    throw nb::python_error();
  return nb::steal(result);
}

/// Raises `TypeError` unless it is the class of a message, or derives from one.
const MessageClass& message_class_of(nb::handle python_class);

/// `rozen.Message`.
PyTypeObject* message_base();
/// Makes the Python class of a message.
nb::object new_message_type(const MessageClass& message_class);

inline bool is_message(nb::handle value) { return PyObject_TypeCheck(value.ptr(), message_base()); }

/// Classes that differ only in defaults and constants stand in for each other.
inline bool has_layout(nb::handle value, const MessageClass& expected) {
  return Py_TYPE(value.ptr()) == expected.python_type ||
         (is_message(value) && class_behind(value).type().hash == expected.type().hash);
}

/// An instance whose values are all null. No Python code may see it until they are set.
inline nb::object blank_instance(const MessageClass& message_class) {
  nb::object message = own(PyType_GenericAlloc(message_class.python_type, 0));
  reinterpret_cast<Instance*>(message.ptr())->message_class = &message_class;
  return message;
}

/// A new message as an instance of `python_class`, which is its class or derives from that.
nb::object as_instance_of(nb::handle python_class, nb::object message);

}  // namespace rozen::python

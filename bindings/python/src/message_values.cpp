#include "message_values.hpp"

#include "message_arrays.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

Literal integer_literal(const Field& field, nb::handle integer, const cdr::Place& place) {
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
  if (overflow == 0) return number;
  if (field.kind == Kind::Float32 || field.kind == Kind::Float64) {
    const double real = PyLong_AsDouble(integer.ptr());
    if (PyErr_Occurred() == nullptr) return real;
  } else {
    const std::uint64_t large = PyLong_AsUnsignedLongLong(integer.ptr());
    if (PyErr_Occurred() == nullptr) return large;
  }
  PyErr_Clear();
  cdr::refuse_out_of_range(field.kind, "a number of more than 64 bits", place);
}

/// The Python number in a scalar of NumPy or the like; else `value`.
nb::object plain_number(nb::handle value) {
  if (PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr())) return nb::borrow(value);
  if (nb::hasattr(value, "ndim") && nb::hasattr(value, "item"))
    return nb::object(value.attr("ndim")).equal(nb::int_(0)) ? value.attr("item")()
                                                             : nb::borrow(value);
  return PyIndex_Check(value.ptr()) ? own(PyNumber_Index(value.ptr())) : nb::borrow(value);
}

nb::object checked_element(const Slot& slot, nb::handle value, const cdr::Place& place) {
  if (slot.nested_class != nullptr) return checked_message(*slot.nested_class, value, place);
  if (slot.is_string()) {
    const std::string_view text = text_of(*slot.field, value, place);
    return PyUnicode_CheckExact(value.ptr()) ? nb::borrow(value) : to_python(text);
  }
  return cdr::with_number_type(slot.kind, [&]<class T>(T) {
    const T number = number_of<T>(*slot.field, value, place);
    const bool as_held = std::is_same_v<T, double> ? PyFloat_CheckExact(value.ptr())
                                                   : std::is_integral_v<T> &&
                                                         !std::is_same_v<T, bool> &&
                                                         PyLong_CheckExact(value.ptr());
    return as_held ? nb::borrow(value) : to_python(number);
  });
}

nb::object checked_list(const Slot& slot, nb::handle value, const cdr::Place& place) {
  nb::object list = list_of(slot, value, place);
  const std::size_t size = nb::len(list);
  for (std::size_t i = 0; i < size; ++i) {
    const nb::object given = element_of(list, i);
    const nb::object element = checked_element(slot, given, place.element(i));
    if (element.is(given)) continue;
    // The caller's list stays as it is.
    if (list.is(value)) list = own(PySequence_List(value.ptr()));
    list[i] = element;
  }
  return list;
}

nb::object default_value(const Slot& slot) {
  if (slot.arity == Arity::Single)
    return slot.nested_class != nullptr ? default_message(*slot.nested_class) : slot.initial;
  if (slot.initial.is_valid())
    return slot.is_number() ? checked_array(slot, slot.initial, {})
                            : own(PySequence_List(slot.initial.ptr()));
  const std::size_t size = slot.is_sequence() ? 0 : slot.capacity;
  if (slot.is_number()) return zero_array(slot.kind, size);
  nb::list list;
  for (std::size_t i = 0; i < size; ++i)
    list.append(slot.nested_class != nullptr ? default_message(*slot.nested_class) : nb::str(""));
  return list;
}

}  // namespace

void raise(PyObject* exception, std::string_view text) {
  PyErr_SetObject(exception, to_python(text).ptr());
  throw nb::python_error();
}

void refuse_as(PyObject* exception, const cdr::Place& place, std::string_view reason) {
  try {
    place.refuse(reason);
  } catch (const Error& error) {
    raise(exception, error.what());
  }
}

void refuse_type(std::string_view expected, nb::handle value, const cdr::Place& place) {
  refuse_as(PyExc_TypeError, place, formatted("expected {}, got {}", expected, shown(value)));
}

void refuse_message(const MessageClass& expected, nb::handle value, const cdr::Place& place) {
  const std::string& name = expected.type().name;
  if (shown(value) != name) refuse_type(name, value, place);
  refuse_as(PyExc_TypeError, place,
            formatted("this {} has another layout, from another distro or folder", name));
}

void refuse_name(PyObject* exception, const MessageClass& message_class, nb::handle name,
                 const cdr::Place& place) {
  if (!PyUnicode_Check(name.ptr())) refuse_type("the name of a field", name, place);
  const nb::object text = own(PyUnicode_AsEncodedString(name.ptr(), "utf-8", "replace"));
  try {
    cdr::member_named(message_class.plan.root(), {PyBytes_AS_STRING(text.ptr()), nb::len(text)},
                      place);
  } catch (const Error& error) {
    raise(exception, error.what());
  }
  refuse_type("the name of a field", name, place);
}

std::string shown(nb::handle value) {
  if (value.is_none()) return "None";
  if (is_message(value)) return class_behind(value).type().name;
  if (PyType_Check(value.ptr()))
    return formatted("the class {}", reinterpret_cast<PyTypeObject*>(value.ptr())->tp_name);
  return Py_TYPE(value.ptr())->tp_name;
}

nb::object to_python(Kind kind, const Literal& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return to_python(*text);
  return cdr::with_number_type(
      kind, [&]<class T>(T) { return to_python(static_cast<T>(std::get<LiteralOf<T>>(value))); });
}

Literal number_literal(const Field& field, nb::handle value, const cdr::Place& place) {
  // rclpy has a `byte` in this form.
  if (field.kind == Kind::Byte && PyBytes_Check(value.ptr()) && nb::len(value) == 1)
    return std::uint64_t{cdr::load<std::uint8_t>(PyBytes_AS_STRING(value.ptr()))};
  const nb::object number = plain_number(value);
  if (PyFloat_Check(number.ptr()))
    return cdr::fitted(field, PyFloat_AS_DOUBLE(number.ptr()), place);
  if (PyLong_Check(number.ptr()))
    return cdr::fitted(field, integer_literal(field, number, place), place);
  refuse_type(type_text({.kind = field.kind}), value, place);
}

std::string_view text_of(const Field& field, nb::handle value, const cdr::Place& place) {
  if (!PyUnicode_Check(value.ptr())) refuse_type("str", value, place);
  Py_ssize_t size = 0;
  const char* characters = PyUnicode_AsUTF8AndSize(value.ptr(), &size);
  if (characters == nullptr) {
    if (PyErr_ExceptionMatches(PyExc_UnicodeError) == 0) throw nb::python_error();
    PyErr_Clear();
    place.refuse("the string holds a lone surrogate, which is no character");
  }
  const std::string_view text(characters, static_cast<std::size_t>(size));
  if (field.string_capacity != 0 && text.size() > field.string_capacity)
    cdr::fitted(field, std::string(text), place);
  return text;
}

nb::object checked_message(const MessageClass& expected, nb::handle value,
                           const cdr::Place& place) {
  if (has_layout(value, expected)) return nb::borrow(value);
  if (!PyDict_Check(value.ptr())) refuse_message(expected, value, place);
  nb::object message = blank_instance(expected);
  PyObject* name = nullptr;
  PyObject* given = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(value.ptr(), &position, &name, &given) != 0;)
    set_first(message, nb::borrow(name), nb::borrow(given), place);
  fill_defaults(message);
  return message;
}

nb::object list_of(const Slot& slot, nb::handle value, const cdr::Place& place) {
  PyObject* const given = value.ptr();
  const bool is_list = PyList_CheckExact(given);
  if (!is_list && (PySequence_Check(given) == 0 || PyUnicode_Check(given) || PyBytes_Check(given)))
    refuse_type(formatted("a sequence for {}", type_text(*slot.field)), value, place);
  nb::object list = is_list ? nb::borrow(value) : own(PySequence_List(given));
  cdr::check_count(slot, nb::len(list), place);
  return list;
}

nb::object checked(const Slot& slot, nb::handle value, const cdr::Place& place) {
  if (slot.arity == Arity::Single) return checked_element(slot, value, place);
  return slot.is_number() ? checked_array(slot, value, place) : checked_list(slot, value, place);
}

const Slot* find_slot(const MessageClass& message_class, nb::handle name) {
  for (const Slot& slot : message_class.slots) {
    if (slot.alias.is(name)) return &slot;
  }
  if (!PyUnicode_Check(name.ptr())) return nullptr;
  for (const Slot& slot : message_class.slots) {
    if (PyUnicode_Compare(slot.name.ptr(), name.ptr()) == 0 ||
        (!slot.alias.is(slot.name) && PyUnicode_Compare(slot.alias.ptr(), name.ptr()) == 0))
      return &slot;
  }
  return nullptr;
}

void set_first(nb::handle message, nb::handle name, nb::handle value, const cdr::Place& place) {
  const MessageClass& message_class = class_behind(message);
  const Slot* slot = find_slot(message_class, name);
  if (slot == nullptr) refuse_name(PyExc_TypeError, message_class, name, place);
  const cdr::Place field = place.field(slot->field->name);
  PyObject*& held = values_of(message)[slot - message_class.slots.data()];
  if (held != nullptr) refuse_as(PyExc_TypeError, field, "it is given twice");
  held = checked(*slot, value, field).release().ptr();
}

void fill_defaults(nb::handle message) {
  const MessageClass& message_class = class_behind(message);
  // A few lines can define a type of any size, so refuse it before filling memory with it.
  const Limits& limits = message_class.plan.limits();
  if (message_class.type().min_size > limits.message_bytes) cdr::throw_message_too_large(limits);
  PyObject** value = values_of(message);
  for (const Slot& slot : message_class.slots) {
    if (*value == nullptr) *value = default_value(slot).release().ptr();
    ++value;
  }
}

nb::object default_message(const MessageClass& message_class) {
  nb::object message = blank_instance(message_class);
  fill_defaults(message);
  return message;
}

}  // namespace rozen::python

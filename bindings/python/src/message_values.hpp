#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "cdr/numbers.hpp"
#include "message_class.hpp"

// Which Python values a field takes, and in what form it holds them. A value of the wrong type
// raises `TypeError`, and one that does not fit throws `BadValue`.

namespace rozen::python {

[[noreturn]] void raise(PyObject* exception, std::string_view text);
[[noreturn]] void refuse_as(PyObject* exception, const cdr::Place& place, std::string_view reason);
[[noreturn]] void refuse_type(std::string_view expected, nb::handle value, const cdr::Place& place);
[[noreturn]] void refuse_message(const MessageClass& expected, nb::handle value,
                                 const cdr::Place& place);
/// For a name that no field has.
[[noreturn]] void refuse_name(PyObject* exception, const MessageClass& message_class,
                              nb::handle name, const cdr::Place& place);
/// A few words on a value, for an error message.
std::string shown(nb::handle value);

template <class T>
  requires std::is_arithmetic_v<T>
nb::object to_python(T number) {
  if constexpr (std::is_same_v<T, bool>) {
    return nb::borrow(number ? Py_True : Py_False);
  } else if constexpr (std::is_floating_point_v<T>) {
    return own(PyFloat_FromDouble(number));
  } else if constexpr (std::is_same_v<T, std::uint64_t>) {
    return own(PyLong_FromUnsignedLongLong(number));
  } else {
    return own(PyLong_FromLongLong(number));
  }
}
inline nb::object to_python(std::string_view utf8) { return text(utf8); }
nb::object to_python(Kind kind, const Literal& value);

/// As `==`, but a NaN equals a NaN, so that a message equals its copy.
template <class T>
bool same_number(T left, T right) {
  return left == right || (std::isnan(left) && std::isnan(right));
}

/// `cdr::fitted`, with a short way for the numbers that plainly fit.
template <class T, class Given>
T fit(const Field& field, Given given, const cdr::Place& place) {
  if constexpr (std::is_same_v<T, Given>) {
    return given;
  } else {
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isinf(static_cast<T>(given))) return static_cast<T>(given);
    } else if constexpr (std::is_integral_v<Given> && !std::is_same_v<T, bool>) {
      if (std::in_range<T>(given)) return static_cast<T>(given);
    }
    return static_cast<T>(std::get<LiteralOf<T>>(cdr::fitted(field, given, place)));
  }
}

/// Any Python value as a number of the field's kind.
Literal number_literal(const Field& field, nb::handle value, const cdr::Place& place);

template <class T>
T number_of(const Field& field, nb::handle value, const cdr::Place& place) {
  if constexpr (std::is_same_v<T, bool>) {
    if (PyBool_Check(value.ptr())) return value.ptr() == Py_True;
  } else if constexpr (std::is_floating_point_v<T>) {
    if (PyFloat_Check(value.ptr())) return fit<T>(field, PyFloat_AS_DOUBLE(value.ptr()), place);
  }
  if (PyLong_CheckExact(value.ptr())) {
    int overflow = 0;
    const std::int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
    if (overflow == 0) return fit<T>(field, number, place);
  }
  return static_cast<T>(std::get<LiteralOf<T>>(number_literal(field, value, place)));
}

/// The UTF-8 of a `str`, valid as long as that is.
std::string_view text_of(const Field& field, nb::handle value, const cdr::Place& place);

/// The message itself, or a new one from a dict.
nb::object checked_message(const MessageClass& expected, nb::handle value, const cdr::Place& place);
/// The list itself, or a new one from another sequence. Only its length is checked.
nb::object list_of(const Slot& slot, nb::handle value, const cdr::Place& place);
/// Safe though checking an earlier element has changed the list.
inline nb::object element_of(nb::handle list, std::size_t index) {
  return own(Py_XNewRef(PyList_GetItem(list.ptr(), static_cast<Py_ssize_t>(index))));
}
/// `value` in the form that the field holds.
nb::object checked(const Slot& slot, nb::handle value, const cdr::Place& place);

/// Null if no field has that name or alias.
const Slot* find_slot(const MessageClass& message_class, nb::handle name);

// These complete a `blank_instance`.
void set_first(nb::handle message, nb::handle name, nb::handle value, const cdr::Place& place);
void fill_defaults(nb::handle message);

nb::object default_message(const MessageClass& message_class);

}  // namespace rozen::python

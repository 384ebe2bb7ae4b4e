// What Python calls on a message: construction, assignment and comparison.

#include <Python.h>
#include <structmember.h>

#include <array>
#include <utility>

#include "message_arrays.hpp"
#include "message_values.hpp"
#include "python_error.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

PyTypeObject* base_type = nullptr;

template <auto Failure, class Function>
auto guarded(const Function& function) noexcept -> decltype(function()) {
  try {
    return function();
  } catch (...) {
    set_python_error();
    return Failure;
  }
}

void refuse_positional(const MessageClass& message_class, Py_ssize_t count) {
  if (count == 0) return;
  const auto& fields = message_class.type().fields;
  raise(PyExc_TypeError, fields.empty()
                             ? formatted("{} has no fields", message_class.type().name)
                             : formatted("{0} takes its fields by name, as in {0}({1}=...)",
                                         message_class.short_name, fields.front().name));
}

PyObject* construct(PyObject* type, PyObject* const* arguments, std::size_t flags,
                    PyObject* names) {
  return guarded<nullptr>([&] {
    const MessageClass& message_class = message_class_of(type);
    refuse_positional(message_class, PyVectorcall_NARGS(flags));
    nb::object message = blank_instance(message_class);
    const cdr::Place place = message_class.place();
    for (Py_ssize_t i = 0; names != nullptr && i < PyTuple_GET_SIZE(names); ++i)
      set_first(message, PyTuple_GET_ITEM(names, i), arguments[i], place);
    fill_defaults(message);
    return message.release().ptr();
  });
}

// A derived class is made in Python's usual two steps.

PyObject* create(PyTypeObject* type, PyObject* /*arguments*/, PyObject* /*keywords*/) {
  return guarded<nullptr>([&] {
    const nb::handle python_class(reinterpret_cast<PyObject*>(type));
    return as_instance_of(python_class, default_message(message_class_of(python_class)))
        .release()
        .ptr();
  });
}

int initialise(PyObject* self, PyObject* arguments, PyObject* keywords) {
  return guarded<-1>([&] {
    const MessageClass& message_class = class_behind(self);
    refuse_positional(message_class, PyTuple_GET_SIZE(arguments));
    if (keywords == nullptr) return 0;
    const nb::object given = checked_message(message_class, keywords, message_class.place());
    std::swap_ranges(values_of(self), values_of(self) + message_class.slots.size(),
                     values_of(given));
    return 0;
  });
}

void destroy(PyObject* self) {
  PyTypeObject* const type = Py_TYPE(self);
  for (PyObject* value : std::span(values_of(self), class_behind(self).slots.size()))
    Py_XDECREF(value);
  type->tp_free(self);
  Py_DECREF(type);
}

int assign(PyObject* self, PyObject* name, PyObject* value) {
  return guarded<-1>([&] {
    const MessageClass& message_class = class_behind(self);
    const cdr::Place place = message_class.place();
    const Slot* slot = find_slot(message_class, name);
    if (slot == nullptr) {
      if (Py_TYPE(self) != message_class.python_type)
        return PyObject_GenericSetAttr(self, name, value);
      refuse_name(PyExc_AttributeError, message_class, name, place);
    }
    const cdr::Place field = place.field(slot->field->name);
    if (value == nullptr) refuse_as(PyExc_AttributeError, field, "it cannot be deleted");
    PyObject* const accepted = checked(*slot, value, field).release().ptr();
    Py_SETREF(values_of(self)[slot - message_class.slots.data()], accepted);
    return 0;
  });
}

bool same_value(const Slot& slot, const nb::object& left, const nb::object& right) {
  if (left.is(right)) return true;
  if (PyFloat_CheckExact(left.ptr()) && PyFloat_CheckExact(right.ptr()))
    return same_number(PyFloat_AS_DOUBLE(left.ptr()), PyFloat_AS_DOUBLE(right.ptr()));
  if (slot.is_number() && slot.arity != Arity::Single) return same_array(slot, left, right);
  return left.equal(right);
}

PyObject* compare(PyObject* self, PyObject* other, int operation) {
  const MessageClass& message_class = class_behind(self);
  if ((operation != Py_EQ && operation != Py_NE) || !has_layout(other, message_class))
    Py_RETURN_NOTIMPLEMENTED;
  return guarded<nullptr>([&] {
    bool same = true;
    for (std::size_t i = 0; same && i < message_class.slots.size(); ++i) {
      same = same_value(message_class.slots[i], nb::borrow(values_of(self)[i]),
                        nb::borrow(values_of(other)[i]));
    }
    return PyBool_FromLong(same == (operation == Py_EQ));
  });
}

template <class Function>
PyType_Slot type_slot(int id, Function* function) {
  return {id, reinterpret_cast<void*>(function)};
}

constexpr unsigned type_flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE;

}  // namespace

PyTypeObject* message_base() {
  if (base_type != nullptr) return base_type;
  std::array slots{type_slot(Py_tp_new, create),
                   type_slot(Py_tp_init, initialise),
                   type_slot(Py_tp_dealloc, destroy),
                   type_slot(Py_tp_setattro, assign),
                   type_slot(Py_tp_richcompare, compare),
                   PyType_Slot{Py_tp_doc, const_cast<char*>("The base of every message class.")},
                   PyType_Slot{}};
  PyType_Spec spec{"rozen.Message", sizeof(Instance), 0, type_flags, slots.data()};
  base_type = reinterpret_cast<PyTypeObject*>(own(PyType_FromSpec(&spec)).release().ptr());
  return base_type;
}

nb::object new_message_type(const MessageClass& message_class) {
  // Types cannot nest themselves, so the garbage collector need not track a message.
  std::vector<PyMemberDef> members;
  Py_ssize_t offset = sizeof(Instance);
  for (const Slot& slot : message_class.slots) {
    members.push_back({slot.field->name.c_str(), T_OBJECT_EX, offset, READONLY, nullptr});
    if (!slot.alias.is(slot.name))
      members.push_back(
          {PyUnicode_AsUTF8(slot.alias.ptr()), T_OBJECT_EX, offset, READONLY, nullptr});
    offset += sizeof(PyObject*);
  }
  members.push_back({});
  std::array slots{PyType_Slot{Py_tp_members, members.data()}, type_slot(Py_tp_dealloc, destroy),
                   PyType_Slot{}};
  PyType_Spec spec{message_class.python_name.c_str(), static_cast<int>(offset), 0, type_flags,
                   slots.data()};
  nb::object type =
      own(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(message_base())));
  reinterpret_cast<PyTypeObject*>(type.ptr())->tp_vectorcall = construct;
  return type;
}

nb::object as_instance_of(nb::handle python_class, nb::object message) {
  auto* const type = reinterpret_cast<PyTypeObject*>(python_class.ptr());
  if (Py_TYPE(message.ptr()) == type) return message;
  const MessageClass& message_class = class_behind(message);
  nb::object derived = own(type->tp_alloc(type, 0));
  reinterpret_cast<Instance*>(derived.ptr())->message_class = &message_class;
  std::swap_ranges(values_of(message), values_of(message) + message_class.slots.size(),
                   values_of(derived));
  return derived;
}

}  // namespace rozen::python

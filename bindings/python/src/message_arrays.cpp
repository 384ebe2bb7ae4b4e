#include "message_arrays.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_25_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION
#include <numpy/arrayobject.h>

#include <algorithm>

#include "interpreter.hpp"
#include "message_values.hpp"
#include "support/report.hpp"

namespace rozen::python {
namespace {

int dtype_of(Kind kind) {
  switch (kind) {
    case Kind::Bool: return NPY_BOOL;
    case Kind::Int8: return NPY_INT8;
    case Kind::Int16: return NPY_INT16;
    case Kind::Int32: return NPY_INT32;
    case Kind::Int64: return NPY_INT64;
    case Kind::WChar:
    case Kind::UInt16: return NPY_UINT16;
    case Kind::UInt32: return NPY_UINT32;
    case Kind::UInt64: return NPY_UINT64;
    case Kind::Float32: return NPY_FLOAT32;
    case Kind::Float64: return NPY_FLOAT64;
    default: return NPY_UINT8;
  }
}

PyArrayObject* raw(nb::handle array) { return reinterpret_cast<PyArrayObject*>(array.ptr()); }

std::size_t size_of(nb::handle array) {
  return static_cast<std::size_t>(PyArray_NDIM(raw(array)) == 1 ? PyArray_DIM(raw(array), 0)
                                                                : PyArray_SIZE(raw(array)));
}

template <class T>
std::span<T> elements_of(nb::handle array) {
  return {static_cast<T*>(PyArray_DATA(raw(array))), size_of(array)};
}

bool is_held_form(Kind kind, nb::handle value) {
  return PyArray_CheckExact(value.ptr()) && PyArray_TYPE(raw(value)) == dtype_of(kind) &&
         PyArray_NDIM(raw(value)) == 1 && PyArray_ISCARRAY_RO(raw(value));
}

/// In row order. A view, unless the type, byte order, alignment or strides call for a copy.
nb::object flat(nb::handle array, int dtype) {
  const nb::object cast =
      own(PyArray_FromArray(raw(array), PyArray_DescrFromType(dtype),
                            NPY_ARRAY_CARRAY_RO | NPY_ARRAY_ENSUREARRAY | NPY_ARRAY_FORCECAST));
  return own(PyArray_Ravel(raw(cast), NPY_CORDER));
}

/// `element(zero, index)` gives each element.
template <class Element>
nb::object generated(Kind kind, std::size_t size, const Element& element) {
  nb::object array = new_array(kind, size);
  cdr::with_number_type(kind, [&]<class T>(T zero) {
    const std::span<T> elements = elements_of<T>(array);
    for (std::size_t i = 0; i < size; ++i) elements[i] = element(zero, i);
  });
  return array;
}

template <class Given>
nb::object narrowed(const Slot& slot, nb::handle array, const cdr::Place& place) {
  const nb::object wide = flat(array, dtype_of(kind_of<Given>));
  const auto given = elements_of<const Given>(wide);
  return generated(slot.kind, given.size(), [&]<class T>(T, std::size_t i) {
    return fit<T>(*slot.field, given[i], place.element(i));
  });
}

nb::object from_sequence(const Slot& slot, nb::handle sequence, const cdr::Place& place) {
  const nb::object list = list_of(slot, sequence, place);
  return generated(slot.kind, nb::len(list), [&]<class T>(T, std::size_t i) {
    return number_of<T>(*slot.field, element_of(list, i), place.element(i));
  });
}

nb::object from_array(const Slot& slot, nb::handle array, const cdr::Place& place) {
  const int given = PyArray_TYPE(raw(array));
  if (given == NPY_OBJECT) return from_sequence(slot, flat(array, given), place);
  cdr::check_count(slot, size_of(array), place);
  if (PyArray_CanCastSafely(given, dtype_of(slot.kind)) != 0)
    return flat(array, dtype_of(slot.kind));
  if (PyTypeNum_ISSIGNED(given)) return narrowed<std::int64_t>(slot, array, place);
  if (PyTypeNum_ISUNSIGNED(given)) return narrowed<std::uint64_t>(slot, array, place);
  if (PyArray_CanCastSafely(given, NPY_FLOAT64) != 0) return narrowed<double>(slot, array, place);
  refuse_as(PyExc_TypeError, place,
            formatted("expected {}, got an array of {}", type_text(*slot.field),
                      nb::str(array.attr("dtype")).c_str()));
}

}  // namespace

void import_numpy() {
  nb::module_::import_("numpy");  // The next call would make Ctrl-C an ImportError.
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

nb::object new_array(Kind kind, std::size_t size) {
  const auto length = static_cast<npy_intp>(size);
  return own(PyArray_SimpleNew(1, &length, dtype_of(kind)));
}

nb::object zero_array(Kind kind, std::size_t size) {
  nb::object array = new_array(kind, size);
  std::ranges::fill(bytes_of(array), 0);
  return array;
}

nb::object array_view(Kind kind, const void* elements, std::size_t size,
                      std::shared_ptr<const void> owner) {
  using Owner = std::shared_ptr<const void>;
  nb::capsule base(new Owner(std::move(owner)), [](void* kept) noexcept {
    // After a fork, that would hand the parent's shared memory back to its sender.
    if (!is_unusable()) delete static_cast<Owner*>(kept);
  });
  const auto length = static_cast<npy_intp>(size);
  nb::object array = own(PyArray_New(&PyArray_Type, 1, &length, dtype_of(kind), nullptr,
                                     const_cast<void*>(elements), 0, NPY_ARRAY_CARRAY_RO, nullptr));
  if (PyArray_SetBaseObject(raw(array), base.release().ptr()) < 0) throw nb::python_error();
  return array;
}

std::span<std::uint8_t> bytes_of(nb::handle array) {
  return {static_cast<std::uint8_t*>(PyArray_DATA(raw(array))),
          size_of(array) * static_cast<std::size_t>(PyArray_ITEMSIZE(raw(array)))};
}

nb::object checked_array(const Slot& slot, nb::handle value, const cdr::Place& place) {
  PyObject* const given = value.ptr();
  if (is_held_form(slot.kind, value)) [[likely]] {
    cdr::check_count(slot, size_of(value), place);
    return nb::borrow(value);
  }
  if (PyList_Check(given) || PyTuple_Check(given)) return from_sequence(slot, value, place);

  // Bytes might stand for wider numbers in two ways, so the caller must say which.
  const bool is_bytes = PyBytes_Check(given) || PyByteArray_Check(given);
  nb::object array;
  if (is_bytes) {
    if (slot.width == 1) array = own(PyArray_FROM_O(own(PyMemoryView_FromObject(given)).ptr()));
  } else if (PyObject_CheckBuffer(given) != 0 || nb::hasattr(value, "__array__") ||
             nb::hasattr(value, "__array_interface__")) {
    array = own(PyArray_FROM_O(given));
  } else {
    return from_sequence(slot, value, place);
  }
  if (!array.is_valid() || PyArray_NDIM(raw(array)) == 0)
    refuse_type(formatted("a sequence for {}", type_text(*slot.field)), value, place);
  return from_array(slot, array, place);
}

bool same_array(const Slot& slot, nb::handle left, nb::handle right) {
  if (!is_held_form(slot.kind, left) || !is_held_form(slot.kind, right))
    return nb::cast<bool>(nb::module_::import_("numpy").attr("array_equal")(left, right));
  return cdr::with_number_type(slot.kind, [&]<class T>(T) {
    const auto first = elements_of<const T>(left);
    const auto second = elements_of<const T>(right);
    if constexpr (std::is_floating_point_v<T>)
      return std::ranges::equal(first, second, same_number<T>);
    return std::ranges::equal(first, second);
  });
}

}  // namespace rozen::python

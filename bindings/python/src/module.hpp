#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

namespace rozen::python {

namespace nb = nanobind;

/// What is not UTF-8 becomes U+FFFD.
inline nb::str text(std::string_view utf8) {
  PyObject* const made =
      PyUnicode_DecodeUTF8(utf8.data(), static_cast<Py_ssize_t>(utf8.size()), "replace");
  if (made == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(made);
}

// Each adds a part of `rozen._native`, which only the package uses.
void bind_interpreter(nb::module_& module);
void bind_messages(nb::module_& module);
void bind_context(nb::module_& module);
void bind_node(nb::module_& module);
void bind_topics(nb::module_& module);
void bind_services(nb::module_& module);
void bind_actions(nb::module_& module);
void bind_parameters(nb::module_& module);
void bind_frames(nb::module_& module);
void bind_recordings(nb::module_& module);

}  // namespace rozen::python

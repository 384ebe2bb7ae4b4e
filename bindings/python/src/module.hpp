#pragma once

#include <nanobind/nanobind.h>

namespace rozen::python {

namespace nb = nanobind;

// Each adds a part of `rozen._native`, which only the package uses.
void bind_interpreter(nb::module_& module);
void bind_messages(nb::module_& module);
void bind_context(nb::module_& module);
void bind_node(nb::module_& module);
void bind_topics(nb::module_& module);
void bind_services(nb::module_& module);
void bind_actions(nb::module_& module);
void bind_parameters(nb::module_& module);

}  // namespace rozen::python

#pragma once

#include <nanobind/nanobind.h>

namespace rozen::python {

namespace nb = nanobind;

// Each adds a part of `rozen._native`, which only the package uses.
void bind_messages(nb::module_& module);

}  // namespace rozen::python

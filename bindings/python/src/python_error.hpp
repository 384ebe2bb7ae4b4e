#pragma once

#include <exception>

#include "module.hpp"

namespace rozen::python {

/// Has nanobind turn the exception that is being handled into Python's error.
[[gnu::cold]] inline void set_python_error() noexcept {
  try {
    nb::cpp_function(
        [exception = std::current_exception()] { std::rethrow_exception(exception); })();
  } catch (nb::python_error& error) {
    error.restore();
  }
}

}  // namespace rozen::python

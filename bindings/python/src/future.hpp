#pragma once

#include "values.hpp"

namespace rozen::python {

struct PyFuture {
  /// `convert` runs with the GIL. What it holds must be safe to drop without.
  template <class T, class Convert>
  PyFuture(const Future<T>& future, const Convert& convert)
      : base(future), value([future, convert]() -> nb::object {
          return convert(unlocked([&] { return future.get(); }));
        }) {}

  FutureBase base;
  std::function<nb::object()> value;
};

}  // namespace rozen::python

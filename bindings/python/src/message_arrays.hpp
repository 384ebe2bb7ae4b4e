#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "message_class.hpp"

// Fields that are lists of numbers, as flat NumPy arrays. Only this part uses NumPy's C API.

namespace rozen::python {

/// Comes before any other call here. It is slow once, so it waits for a class that has arrays.
void import_numpy();

/// Its elements are not set.
nb::object new_array(Kind kind, std::size_t size);
nb::object zero_array(Kind kind, std::size_t size);
/// A read-only array of elements that `owner` keeps alive.
nb::object array_view(Kind kind, const void* elements, std::size_t size,
                      std::shared_ptr<const void> owner);

/// The elements of an array that one of these calls returned.
std::span<std::uint8_t> bytes_of(nb::handle array);

/// Any buffer or sequence in the form that the field holds, with no copy if its memory has that
/// form already.
nb::object checked_array(const Slot& slot, nb::handle value, const cdr::Place& place);

bool same_array(const Slot& slot, nb::handle left, nb::handle right);

}  // namespace rozen::python

#pragma once

#include "module.hpp"
#include "rozen/payload.hpp"
#include "rozen/type.hpp"

// Message classes, and their CDR. All of it needs the GIL.

namespace rozen::python {

/// The one class for that layout. That of a service has the attributes `Request`, `Response` and
/// `Event`, and that of an action `Goal`, `Result` and `Feedback`.
nb::object class_of(const TypePtr& type);

/// Raises `TypeError` unless it is such a class, or derives from one.
TypePtr layout_of(nb::handle message_class);

/// An instance of `message_class`. Large arrays in it may keep the payload alive. Throws
/// `BadPayload`.
nb::object decode(nb::handle message_class, const Payload& payload);

/// A message as CDR, for as long as this exists. Large arrays are borrowed, not copied.
class Encoded {
 public:
  /// Raises `TypeError` unless `message` has the layout of `message_class`, and names the field of
  /// a value that does not fit.
  Encoded(nb::handle message_class, nb::handle message);
  Encoded(const Encoded&) = delete;
  ~Encoded();

  /// Has no owner. It may be read without the GIL.
  const Payload& payload() const { return payload_; }

 private:
  struct Storage;

  std::unique_ptr<Storage> storage_;
  Payload payload_;
};

}  // namespace rozen::python

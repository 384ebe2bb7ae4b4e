#include "cdr/string_reader.hpp"
#include "message_arrays.hpp"
#include "message_values.hpp"
#include "messages.hpp"
#include "rozen/cdr/writer.hpp"

namespace rozen::python {
namespace {

class Decoder {
 public:
  Decoder(const cdr::Plan& plan, const Payload& payload) : reader_(plan.open(payload)) {}

  nb::object message(const MessageClass& message_class) {
    nb::object made = blank_instance(message_class);
    if (message_class.slots.empty()) reader_.no_fields();
    PyObject** value = values_of(made);
    for (const Slot& slot : message_class.slots) {
      *value++ = (slot.arity == Arity::Single ? element(slot)
                  : slot.is_number()          ? array(slot)
                                              : list(slot))
                     .release()
                     .ptr();
    }
    return made;
  }

 private:
  [[gnu::always_inline]] nb::object element(const Slot& slot) {
    if (slot.nested_class != nullptr) return message(*slot.nested_class);
    if (slot.is_string()) return to_python(strings_.read(reader_, slot.kind));
    return cdr::with_number_type(slot.kind,
                                 [&]<class T>(T) { return to_python(reader_.read<T>()); });
  }

  nb::object list(const Slot& slot) {
    const auto size = static_cast<Py_ssize_t>(slot.read_count(reader_));
    nb::object made = own(PyList_New(size));
    for (Py_ssize_t i = 0; i < size; ++i)
      PyList_SET_ITEM(made.ptr(), i, element(slot).release().ptr());
    return made;
  }

  nb::object array(const Slot& slot) {
    if (slot.is_sequence() && slot.kind != Kind::Bool && reader_.remaining() >= cdr::bulk_bytes) {
      cdr::Reader ahead = reader_;
      if (slot.read_count(ahead) * slot.width >= cdr::bulk_bytes) return view(slot.kind);
    }
    const std::size_t size = slot.read_count(reader_);
    nb::object made = new_array(slot.kind, size);
    if (size == 0) return made;
    const std::span<std::uint8_t> bytes = bytes_of(made);
    reader_.read(bytes.data(), bytes.size(), slot.width);
    if (slot.kind == Kind::Bool) {
      for (std::uint8_t& byte : bytes) byte = byte != 0 ? 1 : 0;
    }
    return made;
  }

  nb::object view(Kind kind) {
    return cdr::with_number_type(kind, [&]<class T>(T) {
      SharedArray<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>> elements;
      reader_(elements);
      return array_view(kind, elements.data(), elements.size(), elements.owner());
    });
  }

  cdr::Reader reader_;
  cdr::StringReader strings_;
};

}  // namespace

nb::object decode(nb::handle message_class, const Payload& payload) {
  const MessageClass& found = message_class_of(message_class);
  return as_instance_of(message_class, Decoder(found.plan, payload).message(found));
}

}  // namespace rozen::python
